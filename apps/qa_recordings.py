# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp pdw and gpudsp separate on recordings that describe themselves, and on pipes."""

import os
import re
import resource
import signal as process_signals
import subprocess
import time

import numpy as np
import pytest
import soundfile
from gnuradio import gpudsp

from qa_support import signals
from qa_support.commands import run
from qa_support.flowgraphs import parse_csv, wait_until
from qa_support.recordings import DATATYPES, as_datatype, auxi, chunk, wav, write_sigmf
from qa_support.signals import assert_same_pdws

PDW = ["gpudsp", "pdw"]
STORED = signals.encode(signals.random_scene(300_000), "cs16")
PIPED = ["-", "--format=cs16", "--rate=2.4MHz"]


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def expected(rate, **settings):
    return gpudsp.arrays.pdws(STORED, rate, format="cs16", **settings)


def test_no_flags_are_needed_and_flags_win(tmp_path, device):
    data = wav(
        auxi(433_000_000, 2026, 3, 1, 12, 0, 0, 500), chunk(b"data", bytes(STORED))
    )
    (tmp_path / "a.wav").write_bytes(data)
    result = run(*PDW, "a.wav", "--device", device)
    assert (
        "gives rate 1000000 Hz, centre 433000000 Hz, start 2026-03-01T12" in result.stderr
    )
    told = {"center": 433e6, "start_time": "2026-03-01T12:00:00.5Z"}
    assert_same_pdws(parse_csv(result.stdout), expected(1e6, **told))

    flags = "--rate=10M", "--center=0", "--start-time=2020-01-01T00:00:00Z", "--swap-iq"
    found = parse_csv(run(*PDW, "a.wav", *flags, "--device", device).stdout)
    found["frequency_hz"] *= -1
    assert_same_pdws(found, expected(1e7, start_time="2020-01-01T00:00:00Z"))


@pytest.mark.parametrize(
    ("name", "flags", "needed"),
    [
        ("a.cs16", [], "--rate"),
        ("a_10M.cs16", [], "--rate"),
        ("a.raw", ["--rate=1M"], "--format"),
        ("-", ["--rate=1M"], "--format"),
    ],
)
def test_what_is_unknown_is_asked_for(name, flags, needed, tmp_path):
    STORED.tofile(tmp_path / name)
    result = run(*PDW, name, *flags, "-o", "out.csv", input="")
    assert (result.returncode, needed in result.stderr) == (2, True)
    assert os.listdir() == [name]


def test_standard_input_in_ragged_pieces(device):
    data = bytes(STORED) + b"x"
    command = [*PDW, *PIPED, "-o", "a.npy", "--device", device]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        for first in range(0, len(data), 99_991):
            process.stdin.write(data[first : first + 99_991])
            process.stdin.flush()
            time.sleep(0.03)
        assert b"partial sample of 1 byte" in process.communicate()[1]
    assert_same_pdws(np.load("a.npy"), expected(2.4e6))


def test_a_wav_file_on_standard_input(tmp_path):
    (tmp_path / "a.wav").write_bytes(wav(chunk(b"data", bytes(STORED))))
    assert_same_pdws(
        parse_csv(run("sh", "-c", "gpudsp pdw - < a.wav").stdout), expected(1e6)
    )
    result = run("sh", "-c", f"cat a.wav | gpudsp pdw {' '.join(PIPED)}")
    assert (result.returncode, "give the file's name" in result.stderr) == (1, True)


@pytest.mark.parametrize("number", [process_signals.SIGKILL, process_signals.SIGHUP])
def test_an_idle_pipe_and_then_a_signal(number, device):
    pytest.importorskip("h5py")
    names = [
        "a.csv",
        "a.h5",
        "a.npy",
        *["a.sigmf-meta"] * (number != process_signals.SIGKILL),
    ]
    command = [
        *PDW,
        *PIPED,
        "--threshold=0.1",
        "--device",
        device,
        *(f"-o{own}" for own in names),
    ]
    words = expected(2.4e6, threshold=0.1)
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        process.stdin.write(bytes(STORED))
        process.stdin.flush()
        wait_until(lambda: os.path.exists("a.csv") and os.path.getsize("a.csv") > 1000)
        time.sleep(1)
        process.send_signal(number)
        process.wait()
    for name in names:
        assert_same_pdws(gpudsp.read_pdws(name), words)


@pytest.mark.filterwarnings("ignore:.*ends within a row")
@pytest.mark.parametrize("name", ["a.h5", "a.npy", "a.csv"])
def test_a_kill_in_mid_write_leaves_whole_rows(name, tmp_path, device):
    pytest.importorskip("h5py")
    np.tile(np.repeat(np.int8([99, 0]), 8), 1 << 21).tofile("a.cs8")
    os.truncate("a.cs8", 1 << 40)
    command = [
        *PDW,
        "a.cs8",
        "--rate=1M",
        "--threshold=0.1",
        "--device",
        device,
        "-o",
        name,
    ]
    for size in range(3, 40, 9) if name == "a.h5" else [3]:
        (path := tmp_path / name).write_bytes(b"")
        with subprocess.Popen(command) as process:
            wait_until(lambda: path.stat().st_size > size << 20)  # noqa: B023
            process.kill()
        starts = gpudsp.read_pdws(name)["start_sample"]
        np.testing.assert_array_equal(starts, 8 * np.arange(len(starts)))
        assert len(starts) > (size - 5) * 5000


@pytest.mark.parametrize("name", ["a.h5", "a.npy", "a.sigmf-data", "b.sigmf-meta"])
def test_a_full_disk_is_an_error_and_spoils_nothing(name, tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (16 << 20, 16 << 20))

    pytest.importorskip("h5py")
    path = write_sigmf(
        tmp_path / "b", np.tile(np.repeat(np.int8([99, 0]), 8), 1 << 19), "ci8"
    )
    before = path.read_text()
    result = run(
        *PDW,
        path,
        "--threshold=0.1",
        "--device=cpu",
        "-o",
        name,
        preexec_fn=limit_file_size,
    )
    assert (result.returncode, "free some space" in result.stderr) == (1, True)
    assert path.read_text() == before
    assert not [
        own
        for own in os.listdir()
        if own.startswith("gpudsp-") or own == name != path.name
    ]
    said = re.findall(r"'(.*)' is incomplete", result.stderr)
    assert sorted(said) == sorted(own for own in os.listdir() if own.endswith(".partial"))
    if "sigmf" not in name:
        starts = gpudsp.read_pdws(f"{name}.partial")["start_sample"]
        np.testing.assert_array_equal(starts, 8 * np.arange(max(len(starts), 90_000)))


@pytest.mark.parametrize("datatype", DATATYPES)
def test_separate_reads_real_datatypes(datatype, tmp_path):
    stored, meant = as_datatype(signals.noise(5000, rms=0.3).view("f"), datatype)
    path = write_sigmf(
        tmp_path / "a", stored, f"r{datatype}", num_channels=2, sample_rate=8e3
    )
    assert (
        run(
            "gpudsp", "separate", path, "--harmonic=h.wav", "--percussive=p.wav"
        ).returncode
        == 0
    )
    (harmonic, rate), (percussive, _) = soundfile.read("h.wav"), soundfile.read("p.wav")
    np.testing.assert_allclose((harmonic + percussive).ravel(), meant, atol=1e-5)
    assert rate == 8000


def test_separate_reads_the_sigmf_logo(recordings, device):
    path = recordings / "sigmf_logo.sigmf-data"
    assert (
        run("gpudsp", "separate", path, "--harmonic=h.wav", "--device", device).returncode
        == 0
    )
    channels = np.fromfile(path, "<i2").reshape(-1, 2).T / np.float32(32768)
    np.testing.assert_allclose(
        soundfile.read("h.wav")[0].T, gpudsp.arrays.harmonic(channels), atol=1e-5
    )


def test_a_failure_before_the_start_leaves_an_old_output_its_name(tmp_path):
    write_sigmf(tmp_path / "other", b"")
    STORED.tofile("a.cs16")
    (tmp_path / "old.csv").write_text("old")
    result = run(*PDW, "a.cs16", "--rate=1M", "-o", "other.sigmf-meta", "-o", "old.csv")
    assert (result.returncode, (tmp_path / "old.csv").read_text()) == (2, "old")
