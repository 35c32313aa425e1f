# SPDX-License-Identifier: GPL-3.0-or-later
"""Scenes hold what their true PDWs say, and the truth has the promised emitters."""

import json
import signal
import subprocess

import numpy as np
import pytest
from gnuradio import gpudsp

from qa_support import commands
from qa_support.flowgraphs import Capture, connected, wait_until
from qa_support.shaped import BARKER, rms_of

RATE = 10e6


def play(folder, call=None, **settings):
    source = gpudsp.pulse_source(**settings)
    if call:
        source.set_max_noutput_items(call)
    samples, truth = Capture(folder, np.complex64), Capture(folder, gpudsp.pdw_dtype)
    top_block = connected(source, samples)
    top_block.connect((source, 1), truth)
    gpudsp.run(top_block)
    return samples.data(), truth.data()


def synth(*arguments):
    return commands.run("gpudsp", "synth", *arguments)


def truth_of(folder, *flags):
    assert synth("--truth", folder / "truth.npy", *flags).returncode == 0
    return gpudsp.read_pdws(folder / "truth.npy")


def rebuilt(word, time):
    """A pulse's samples from its PDW alone, but for its phase."""
    width = word["width_s"]
    age = time - word["toa_s"]
    cycles = (word["frequency_hz"] - word["center_hz"]) * age
    kind = gpudsp.MODULATIONS[word["modulation"]]
    if kind == "linear_fm":
        cycles += word["chirp_rate_hz_s"] / 2 * (age - width / 2) ** 2
    elif kind == "phase_coded":
        chip = np.clip(age / width * word["chips"], 0, word["chips"] - 1).astype(int)
        cycles += np.less(BARKER[word["chips"]], 0)[chip] / 2
    elif kind == "frequency_stepped":
        steps = round(np.sqrt(word["bandwidth_hz"] * width))
        borders = np.linspace(0, width, steps + 1)
        turns = np.cumsum([0, *(np.arange(steps) - (steps - 1) / 2)])
        cycles += np.interp(age, borders, turns)
    envelope = np.clip(np.minimum(age, width - age) * RATE / 4 + 0.5, 0, 1)
    return word["amplitude"] * envelope * np.exp(2j * np.pi * cycles)


def test_the_samples_are_the_true_pulses(tmp_path, any_device):
    samples, truth = play(tmp_path, duration=0.03, emitters=24, snr=70, device=any_device)
    assert len(samples) == 300_000
    assert set(truth["modulation"]) == {1, 2, 3, 4}
    silent = np.ones(len(samples), bool)
    for word in truth:
        own = word["start_sample"] + np.arange(word["width_samples"])
        silent[own[0] - 3 : own[-1] + 4] = False
        if word["flags"] == 0:
            expected = rebuilt(word, own / RATE)[4:-4]
            turn = np.exp(1j * np.angle(np.vdot(expected, samples[own[4:-4]])))
            np.testing.assert_allclose(samples[own[4:-4]], turn * expected, atol=2e-4)
    floor = 10 ** ((truth["top_dbfs"][0] - truth["snr_db"][0]) / 20)
    assert rms_of(abs(samples[silent])) == pytest.approx(floor, rel=0.01)

    ends = truth["toa_s"] + truth["width_s"]
    meets = (truth["toa_s"][:, None] < ends) & (truth["toa_s"] < ends[:, None])
    np.testing.assert_array_equal(truth["flags"] == gpudsp.OVERLAP, meets.sum(1) > 1)


def test_the_noise_is_white_and_gaussian(tmp_path, device):
    samples, truth = play(tmp_path, duration=0.05, emitters=1, missing=0.9, device=device)
    for word in truth:
        samples[word["start_sample"] - 3 :][: word["width_samples"] + 6] = 0
    power = abs(samples) ** 2 / np.mean(abs(samples) ** 2)
    for level in (0.1, 1, 5):
        assert np.mean(power > level) == pytest.approx(np.exp(-level), rel=0.05)
    spectrum = np.mean(abs(np.fft.fft(samples.reshape(-1, 100))) ** 2, axis=0)
    np.testing.assert_allclose(spectrum, spectrum.mean(), rtol=0.07)


def test_a_seed_gives_one_scene_however_it_is_made(tmp_path, any_device):
    settings = {"duration": 0.02, "emitters": 40, "seed": 3}
    samples, truth = play(tmp_path, call=97, device=any_device, **settings)
    flags = [f"--{name}={value}" for name, value in settings.items()]
    stored = truth_of(tmp_path, tmp_path / "a.cf32", "--device=cpu", *flags)
    np.testing.assert_allclose(
        samples, np.fromfile(tmp_path / "a.cf32", np.complex64), atol=1e-5
    )
    for name in truth.dtype.names:
        np.testing.assert_array_equal(truth[name], stored[name], err_msg=name)
    assert truth_of(tmp_path, "--seed=4")["toa_s"][0] != truth["toa_s"][0]


def test_the_cast(tmp_path):
    truth = truth_of(tmp_path, "--emitters=7", "--missing=0", "--spurious=0", "--seed=9")
    hopper, stagger, one, other, jitter, slide, fixed = (
        truth[truth["emitter"] == number][1:] for number in range(1, 8)
    )

    def levels(words):
        return len(np.unique(np.round(words["emitter_pri_s"] * RATE, 3)))

    assert len(np.unique(hopper["frequency_hz"])) >= 4
    assert [levels(own) for own in (hopper, one, other, fixed)] == [1] * 4
    assert 2 <= levels(stagger) <= 5 < 12 <= levels(slide) <= 24 < levels(jitter)
    assert np.mean(np.diff(slide["emitter_pri_s"]) > 0) > 0.9
    for name in ("frequency_hz", "width_s", "amplitude", "modulation"):
        assert one[name][0] == other[name][0]
    assert other["emitter_pri_s"][0] > 1.04 * one["emitter_pri_s"][0]
    np.testing.assert_allclose(truth["pri_s"][1:], np.diff(truth["toa_s"]), atol=1e-12)


def test_the_shares_of_missing_and_spurious_pulses(tmp_path):
    whole = truth_of(tmp_path, "--duration=20", "--missing=0", "--spurious=0")
    truth = truth_of(tmp_path, "--duration=20")
    assert np.mean(truth["emitter"] == 0) == pytest.approx(0.05, abs=0.004)
    assert np.sum(truth["emitter"] > 0) / len(whole) == pytest.approx(0.9, abs=0.005)


@pytest.mark.parametrize("name", ["a.sigmf-data", "a.sigmf-meta", "a.wav", "a.sc16q11"])
def test_the_command_finds_what_was_made(name, tmp_path, device):
    tuning = "--rate=2M", "--center=1G", f"--device={device}"
    truth = truth_of(tmp_path, tmp_path / name, "--duration=0.5", *tuning)
    unsaid = tuning[{"a.wav": 1, "a.sc16q11": 0}.get(name, 2) :]
    commands.run(
        "gpudsp",
        "pdw",
        tmp_path / name,
        "--intrapulse",
        "-o",
        tmp_path / "found.npy",
        *unsaid,
    )
    found = gpudsp.read_pdws(tmp_path / "found.npy")
    truth = truth[truth["flags"] == 0]
    found = found[np.searchsorted(found["toa_s"], truth["toa_s"] - 2e-6)]
    assert len(truth) > 200
    assert np.mean(abs(found["toa_s"] - truth["toa_s"]) < 0.5e-6) > 0.98
    assert np.mean(found["modulation"] == truth["modulation"]) > 0.98
    off = abs(found["frequency_hz"] - truth["frequency_hz"]) / truth["bandwidth_hz"]
    assert np.mean(off < 0.2) > 0.98


def test_the_truth_can_annotate_its_recording(tmp_path):
    meta = tmp_path / "a.sigmf-meta"
    assert synth("-o", meta, "--truth", meta, "--duration=0.01").returncode == 0
    pytest.importorskip("sigmf").fromfile(str(meta)).validate()
    assert json.loads(meta.read_text())["captures"][0]["core:frequency"] == 3e9
    assert len(gpudsp.read_pdws(meta)) == len(truth_of(tmp_path, "--duration=0.01")) > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name a file"),
        (["a.txt", "--truth=t.csv"], "does not say how to store"),
        (["a.cf32", "--truth=a.cf32"], "two outputs"),
        (["a.sigmf-data", "--truth=b.sigmf-meta"], "several scenes"),
        (["a.cf32", "--emitters=0"], "--emitters is 0"),
        (["a.cf32", "--duration=1e14"], "--duration is 1e+21 samples"),
        (["a.wav", "--rate=1000.5"], "WAV file cannot hold"),
        (["a.cf32", "--truth=absent/t.csv"], "No such file"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = synth(*arguments)
    assert (result.returncode > 0, cause in result.stderr) == (True, True), result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("output", ["a.sigmf-data", "--truth=t.csv"])
def test_an_interrupted_run_leaves_nothing(output, tmp_path):
    with subprocess.Popen(
        ["gpudsp", "synth", output, "--duration=1e6"], cwd=tmp_path
    ) as job:
        wait_until(lambda: any(path.stat().st_size > 9999 for path in tmp_path.iterdir()))
        job.terminate()
    assert job.returncode == 128 + signal.SIGTERM
    assert not list(tmp_path.iterdir())
