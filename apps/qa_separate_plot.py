# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp separate --plot draws a tone in one part and a click in the other."""

import os
import sys

import numpy as np
import pytest
import soundfile

from qa_support import commands, signals
from qa_support.pictures import middle_of, pixels_of, spectrograms_in

SIGNAL = signals.tone(100_000, 0.125, 0.002).astype(np.complex64) + signals.noise(
    100_000, rms=1e-5
)
SIGNAL[30_000] += 0.9


@pytest.fixture(autouse=True)
def _without_a_display(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "MPLBACKEND"):
        monkeypatch.delenv(name, raising=False)


def separate(*arguments):
    return commands.run("gpudsp", "separate", *arguments)


def assert_parted(spectrograms, tone_height):
    for pixels, has_tone, has_click in zip(
        spectrograms, (True, True, False), (True, False, True), strict=True
    ):
        is_bright = pixels[4:-4, 4:-4, 0] > 0.9
        tone = is_bright & (is_bright.mean(axis=1, keepdims=True) > 0.8)
        click = is_bright & (is_bright.mean(axis=0) > 0.8)
        assert (tone.any(), click.any()) == (has_tone, has_click)
        if has_tone:
            assert middle_of(tone)[1] == pytest.approx(tone_height, abs=0.015)
        if has_click:
            assert middle_of(click)[0] == pytest.approx(0.3, abs=0.005)


def test_iq_without_a_rate_or_a_name(device):
    SIGNAL.tofile("a.cf32")
    assert (
        "wrote 'a-separation.png'"
        in separate("a.cf32", "--device", device, "--plot").stderr
    )
    assert_parted(spectrograms_in(pixels_of("a-separation.png")), 0.625)
    assert sorted(os.listdir()) == ["a-separation.png", "a.cf32"]


def test_where_qt_can_run_it_opens_a_window():
    SIGNAL.tofile("a.cf32")
    code = (
        "import sys; from PyQt5 import QtCore, QtWidgets;"
        "from gnuradio.gpudsp.cli import main;"
        "qt = QtWidgets.QApplication(['test', '-platform', 'offscreen']);"
        "save = lambda: [own.grab().save('window.png') and own.close() "
        "for own in qt.topLevelWidgets() if own.isVisible()];"
        "timer = QtCore.QTimer(timeout=save); timer.start(200);"
        "sys.exit(main(['separate', 'a.cf32', '--plot']))"
    )
    assert commands.run(sys.executable, "-c", code).returncode == 0
    assert sorted(os.listdir()) == ["a.cf32", "window.png"]
    assert (pixels_of("window.png").max(axis=-1) < 0.3).mean() > 0.4


def test_an_empty_input():
    SIGNAL[:0].tofile("a.cf32")
    assert "holds no samples to plot" in separate("a.cf32", "--plot").stderr


def test_sound_with_a_residual():
    soundfile.write("a.flac", np.c_[SIGNAL.real, 0 * SIGNAL.real], 8000, "PCM_24")
    result = separate("a.flac", "--margin", "2", "--residual", "r.wav", "--plot", "p.png")
    assert result.returncode == 0, result.stderr
    *three, _residual = spectrograms_in(pixels_of("p.png"))
    assert_parted(three, np.log(128) / np.log(512) + 0.005)
    assert soundfile.info("r.wav").frames == len(SIGNAL)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--harmonic h.cf32 --plot p.gif", "end it in .png"),
        ("--harmonic h.cf32 --plot absent/p.png", "cannot write"),
        ("--fft-size 7 --plot p.png", "--fft-size"),
    ],
)
def test_an_error_comes_before_the_work(flags, cause):
    SIGNAL.tofile("a.cf32")
    result = separate("a.cf32", *flags.split())
    assert (result.returncode > 0, cause in result.stderr) == (True, True)
    assert os.listdir() == ["a.cf32"]
