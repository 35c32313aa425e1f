# SPDX-License-Identifier: GPL-3.0-or-later
"""The examples compile, run, and do what their titles say."""

import os
import shutil
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import soundfile
import yaml
from gnuradio.gpudsp import arrays
from gnuradio.gpudsp.cli.extraction import CARRIER_REMOVAL
from gnuradio.gpudsp.plots.palette import COLOURS

from qa_support import commands
from qa_support.flowgraphs import parse_csv, wait_until
from qa_support.pictures import has_colour, pixels_of
from qa_support.signals import decode, tone
from qa_support.spectral import random_signal

FOLDER = Path(__file__).parent


@pytest.fixture
def compiled(tmp_path):
    """Compiles an example, and returns a function that runs it to its exit status."""
    if shutil.which("grcc") is None:
        pytest.skip("GNU Radio Companion is not installed")

    def run(*command):
        return subprocess.run(command, cwd=tmp_path, check=False).returncode

    def compile_example(name):
        assert run("grcc", "-o", ".", FOLDER / f"{name}.grc") == 0
        return partial(run, sys.executable, f"{name}.py")

    assert run(sys.executable, FOLDER / "make_capture.py", "capture.sc16q11") == 0
    return compile_example


@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("pdws_*.grc")))
def test_pdws(name, compiled, tmp_path):
    if name == "pdws_under_carriers":
        parts = np.fromfile(tmp_path / "capture.sc16q11", "<i2")
        parts += np.rint(tone(len(parts) // 2, 0.3, 2048).view(float)).astype("<i2")
        parts.tofile(tmp_path / "capture.sc16q11")
    example = compiled(name)
    assert example() == 0
    found = parse_csv((tmp_path / "pdws.csv").read_text())
    assert found["width_samples"].tolist() == [100, 500, 100] * 5
    np.testing.assert_allclose(
        found["frequency_hz"], [1001.5e6, 998e6, 1001.5e6] * 5, atol=2e4
    )

    # The generated code never asks for errors, yet must not look successful.
    assert example("--output", "/dev/full") == 1


def test_live_osmosdr(compiled, tmp_path):
    pytest.importorskip("osmosdr")
    compiled("live_osmosdr")
    samples = decode(np.fromfile(tmp_path / "capture.sc16q11", "<i2"), "sc16q11")
    np.tile(samples, 2).tofile(tmp_path / "radio.cf32")
    device = "file=radio.cf32,rate=1e7,repeat=false,throttle=false"
    flags = "--device", device, "--samp-rate", "10M", "--center", "1G"
    with subprocess.Popen(
        [sys.executable, "live_osmosdr.py", *flags], cwd=tmp_path, stdin=subprocess.PIPE
    ) as example:
        output = tmp_path / "pdws.csv"
        wait_until(lambda: output.exists() and output.read_text().count("\n") == 31)
        example.communicate(b"\n")
    assert example.returncode == 0
    found = parse_csv(output.read_text())
    np.testing.assert_allclose(found["frequency_hz"][:2], [1001.5e6, 998e6], atol=2e4)
    assert abs(found["toa_utc"][0] - np.datetime64("now")) < np.timedelta64(2, "m")


def test_a_callback_survives_a_bad_value(compiled, tmp_path):
    pytest.importorskip("osmosdr")
    compiled("live_osmosdr")
    decode(np.fromfile(tmp_path / "capture.sc16q11", "<i2"), "sc16q11").tofile(
        tmp_path / "radio"
    )
    code = (
        "from live_osmosdr import live_osmosdr as example;"
        "graph = example(device='file=radio,rate=1e7,repeat=false,throttle=false');"
        "graph.set_threshold(0); graph.set_threshold(0.99); graph.run()"
    )
    result = commands.run(sys.executable, "-c", code, cwd=tmp_path)
    assert (result.returncode, "is ignored: threshold is 0" in result.stderr) == (0, True)
    assert len(parse_csv((tmp_path / "pdws.csv").read_text())) == 0


def test_live_soapy_sends_integers_to_the_extractor(compiled, tmp_path):
    """There is no Soapy driver that plays a file, so this one is only compiled."""
    compiled("live_soapy")
    code = (tmp_path / "live_soapy.py").read_text()
    for text in ('"sc16"', "format='cs16'", "set_center, self.center)"):
        assert text in code


def test_the_carrier_example_has_the_commands_settings():
    blocks = yaml.safe_load((FOLDER / "pdws_under_carriers.grc").read_text())["blocks"]
    [settings] = [block["parameters"] for block in blocks if block["name"] == "separate"]
    assert settings == {name: str(value) for name, value in CARRIER_REMOVAL.items()}


def test_separate_audio(compiled, tmp_path):
    music = random_signal("float", 50_001) / 8
    soundfile.write(tmp_path / "music.wav", music, 44100, "FLOAT")
    assert compiled("separate_audio")() == 0
    for name, part in zip(("harmonic", "percussive"), arrays.hpss(music), strict=True):
        np.testing.assert_array_equal(soundfile.read(tmp_path / f"{name}.wav")[0], part)
        assert soundfile.info(tmp_path / f"{name}.wav").samplerate == 44100


def test_show_spectrum(compiled, tmp_path):
    compiled("show_spectrum")
    result = subprocess.run(
        ["timeout", "--preserve-status", "5", sys.executable, "show_spectrum.py"],
        cwd=tmp_path,
        env={**os.environ, "QT_QPA_PLATFORM": "offscreen", "HOME": str(tmp_path)},
        check=False,
    )
    assert result.returncode in (0, 128 + signal.SIGTERM)


SNAPSHOT = """
from PyQt5 import QtTest, QtWidgets
from show_emitters import show_emitters

application = QtWidgets.QApplication(["test", "-platform", "offscreen"])
example = show_emitters()
example.start()
example.show()
while example.display.count() < 2000:
    QtTest.QTest.qWait(50)
example.stop()
example.wait()
status = example.display.qwidget().figure.texts[0]
while f"of {example.display.count():,} " not in status.get_text():
    QtTest.QTest.qWait(50)
example.grab().save("window.png")
"""


def test_show_emitters(compiled, tmp_path):
    compiled("show_emitters")
    environment = {**os.environ, "HOME": str(tmp_path)}
    result = commands.run(sys.executable, "-c", SNAPSHOT, cwd=tmp_path, env=environment)
    assert result.returncode == 0, result.stderr
    window = pixels_of(tmp_path / "window.png")
    assert sum(has_colour(window, colour).sum() > 500 for colour in COLOURS) >= 4
