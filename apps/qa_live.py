# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp live with gr-osmosdr's own blocks, on a file and on a mock of rtl_tcp."""

import contextlib
import os
import signal as process_signals
import socket
import struct
import subprocess
import threading
import time

import numpy as np
import pytest
from gnuradio import gpudsp

from qa_support import signals
from qa_support.commands import run
from qa_support.flowgraphs import parse_csv, wait_until

pytest.importorskip("osmosdr")

LIVE = ["gpudsp", "live", "--rate=1M", "--center=433.92M"]
SCENE = signals.random_scene(300_000)
SET_FREQUENCY, SET_RATE, SET_GAIN = 1, 2, 4


@contextlib.contextmanager
def rtl_tcp(*, endless, reset=False):
    """Sends the scene, and then noise or nothing. Gives its name and the commands got."""
    commands = {}

    def serve():
        connection, _ = server.accept()
        with connection, contextlib.suppress(OSError):
            connection.sendall(b"RTL0" + struct.pack(">II", 5, 29))
            while SET_FREQUENCY not in commands:
                name, value = struct.unpack(">BI", connection.recv(5, socket.MSG_WAITALL))
                commands[name] = value
            connection.sendall(bytes(signals.encode(SCENE, "cu8")))
            for _ in range(10**9 if endless else 5):
                connection.sendall(bytes(signals.encode(signals.noise(20_000), "cu8")))
                time.sleep(0.02)
            if reset:
                connection.setsockopt(
                    socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0)
                )
            else:  # unread commands would turn the close into a reset
                connection.recv(9999, socket.MSG_DONTWAIT)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        yield f"rtl_tcp=127.0.0.1:{server.getsockname()[1]}", commands


def assert_the_scene(found):
    expected = gpudsp.arrays.pdws(SCENE, 1e6, center=433.92e6, threshold=0.1)
    assert signals.spans(found) == signals.spans(expected)
    in_bins = (found["frequency_hz"] - expected["frequency_hz"]) * found["width_s"]
    assert np.abs(in_bins).max() < 0.05
    assert abs(found["toa_utc"][0] - np.datetime64("now")) < np.timedelta64(2, "m")
    apart = np.diff(signals.on_whole_samples(found)["toa_utc"]).astype(int)
    np.testing.assert_array_equal(apart, 1000 * np.diff(found["start_sample"]))


@pytest.mark.parametrize("throttle", ["false", "true"])
def test_the_file_device(throttle, tmp_path, device):
    SCENE.tofile(path := tmp_path / "radio.cf32")
    radio = f"file={path},rate=1e6,repeat=false,throttle={throttle}"
    result = run(*LIVE, "--args", radio, "--device", device)
    assert result.returncode == 0, result.stderr
    assert_the_scene(parse_csv(result.stdout))


def test_rtl_tcp_for_a_duration(device):
    with rtl_tcp(endless=True) as (radio, commands):
        result = run(
            *LIVE, "--args", radio, "--gain=20.7", "--duration=0.4", "--device", device
        )
    assert (result.returncode, "in 400000 samples" in result.stderr) == (0, True)
    assert_the_scene(parse_csv(result.stdout))
    assert [commands[name] for name in (SET_FREQUENCY, SET_RATE, SET_GAIN)] == [
        433_920_000,
        10**6,
        207,
    ]


def test_ctrl_c_completes_every_output(tmp_path, device):
    outputs = tmp_path / "a.csv", tmp_path / "a.sigmf-data"
    with rtl_tcp(endless=True) as (radio, _):
        flags = "--args", radio, "--device", device, *(f"-o{path}" for path in outputs)
        with subprocess.Popen([*LIVE, *flags]) as process:
            wait_until(lambda: outputs[0].exists() and outputs[0].stat().st_size > 1000)
            time.sleep(1)
            process.send_signal(process_signals.SIGINT)
    assert process.returncode == 0
    for path in outputs:
        assert_the_scene(gpudsp.read_pdws(path))


def test_a_radio_that_goes_away_is_an_error_and_no_hang(tmp_path, device):
    output = tmp_path / "a.sigmf-meta"
    with rtl_tcp(endless=False) as (radio, _):
        result = run(*LIVE, "--args", radio, "--device", device, "-o", output)
    assert (result.returncode, "has sent nothing" in result.stderr) == (1, True)
    assert_the_scene(gpudsp.read_pdws(output))


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        (["--args=file=absent,rate=1e6"], 1, "cannot use the radio"),
        (["--args=file=absent,rate=1e6", "--rate=fast"], 2, "--rate: cannot read"),
        (["--args=file=absent,rate=1e6", "--duration=-1"], 2, "--duration is -1"),
    ],
)
def test_mistakes(flags, status, cause):
    result = run(*LIVE, *flags)
    assert (result.returncode, cause in result.stderr) == (status, True), result.stderr


def test_a_stream_that_ends_early_is_an_error():
    with rtl_tcp(endless=False, reset=True) as (radio, _):
        result = run(*LIVE, "--args", radio, "--duration=3600", "--device=cpu")
    assert (result.returncode, "error: the radio has" in result.stderr) == (1, True)


def test_ctrl_c_flushes_the_carrier_removal(tmp_path):
    os.mkfifo(pipe := tmp_path / "radio")
    flags = (
        f"--args=file={pipe},rate=1e6,repeat=false,throttle=false",
        "--remove-carriers",
    )
    command = [*LIVE, *flags, "--threshold=0.1", "--device=cpu", "-o", tmp_path / "a.csv"]
    with subprocess.Popen(command) as process, open(pipe, "wb", buffering=0) as radio:
        radio.write(bytes(np.append(SCENE, signals.noise(5000))))
        time.sleep(2)
        process.send_signal(process_signals.SIGINT)
        process.wait()
    last_start = gpudsp.read_pdws(tmp_path / "a.csv")["start_sample"][-1]
    assert last_start > len(SCENE) - 5000


def test_arguments_without_a_driver_never_reach_osmosdr(monkeypatch, capsys):
    from gnuradio.gpudsp import cli

    monkeypatch.setattr(cli.radio, "_osmosdr", pytest.fail)
    for arguments in ("", "0", "rtlsdr=0"):
        assert cli.main([*LIVE[1:], f"--args={arguments}"]) == 2
        assert "names no radio" in capsys.readouterr().err
