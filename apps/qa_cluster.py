# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp pdw --cluster, on real clusters on the loopback interface."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys

import numpy as np
import pytest
from gnuradio import gpudsp

from qa_support import commands
from qa_support.flowgraphs import wait_until
from qa_support.recordings import write_sigmf
from qa_support.signals import encode, noise, random_scene, tone

distributed = pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")

SLICE = 1 << 23
LENGTH = 7 * SLICE
RATE = 3e6


def recording_with(folder, name, pulses=(), silences=(), captures=None):
    """Short pulses throughout, but for the silences, and then `pulses` laid over them."""
    parts = np.resize(
        encode(random_scene(1_000_003, gaps=(20, 20_000)), "cs16"), (LENGTH, 2)
    )
    quiet = encode(noise(1_000_003, 1), "cs16")
    for start, end in silences:
        parts[start:end] = np.resize(quiet, (end - start, 2))
    for start, width, amplitude in pulses:
        steady = encode(
            noise(1_000_000, 2) + tone(1_000_000, 0.125, amplitude).astype("F"), "cs16"
        )
        parts[start : start + width] = np.resize(steady, (width, 2))
    return write_sigmf(
        folder / name, parts.tobytes(), "ci16_le", captures, sample_rate=RATE
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("cluster")
    yield made
    shutil.rmtree(made)


@pytest.fixture(scope="module")
def borders(folder):
    """A pulse on, before and across each border, and a slice with no pulse at all."""
    pulses = [
        (SLICE, 50, 0.5),
        (2 * SLICE - 1, 50, 0.5),
        (3 * SLICE - 40_000, 60_000, 0.4),
    ]
    silences = [(4 * SLICE - 100, 5 * SLICE + 2_000_000)]
    captures = [
        {"sample_start": 0, "frequency": 1e9, "datetime": "2026-03-01T12:00:00.1Z"}
    ]
    return recording_with(folder, "borders", pulses, silences, captures)


@pytest.fixture(scope="module")
def breaks(folder):
    """Gaps and retunes off the detector's frames, one long before the next pulse."""
    captures = [
        {"sample_start": 0, "frequency": 1e9, "datetime": "2026-03-01T12:00:00Z"},
        {"sample_start": 1_234_567, "frequency": 2e9},
        {"sample_start": SLICE + 256, "datetime": "2026-03-01T12:01:00.000000007Z"},
        {"sample_start": 4 * SLICE, "frequency": 3e9},
        {
            "sample_start": 5 * SLICE - 7,
            "frequency": 4e9,
            "datetime": "2026-03-02T00:00:00Z",
        },
    ]
    return recording_with(
        folder,
        "breaks",
        [(5 * SLICE - 500, 1000, 0.5)],
        [(SLICE, 3 * SLICE + 99)],
        captures,
    )


@pytest.fixture(scope="module")
def carrier(folder):
    """A pulse longer than any overlap, which then stays between the two levels."""
    pulses = [(1_000_001, 3 * SLICE, 0.5), (1_000_001 + 3 * SLICE, 2 * SLICE, 0.07)]
    return recording_with(folder, "carrier", pulses)


@pytest.fixture(scope="module")
def scheduler():
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=0,
    ) as cluster:
        yield cluster.scheduler_address


def pdw(*arguments, **settings):
    return commands.run("gpudsp", "pdw", *arguments, **settings)


def assert_identical(found, expected):
    found, expected = np.load(found), np.load(expected)
    assert len(found) == len(expected) > 500
    for name in expected.dtype.names:
        np.testing.assert_array_equal(found[name], expected[name], err_msg=name)


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("borders", "--intrapulse --emitters"),
        ("borders", "--threshold 0.1 --min-gap 3000 --offset 12345 --count 50M"),
        ("borders", "--preset weak --center 5e9 --start-time 2020-01-01T00:00:00Z"),
        ("breaks", ""),
        ("breaks", "--preset short --center 7e9 --offset 1000"),
        ("breaks", "--remove-carriers"),
        ("carrier", "--threshold 0.1 --hysteresis 6"),
        ("carrier", "--threshold 0.1 --max-width 300"),
        ("carrier", "--threshold 0.1 --hysteresis 6 --max-width 300"),
    ],
)
def test_slices_give_a_single_runs_pdws(
    name, flags, scheduler, device, request, tmp_path
):
    flags = request.getfixturevalue(name), *flags.split(), "--device", device
    single = pdw(*flags, "-o", tmp_path / "single.npy")
    merged = pdw(
        *flags, "-o", tmp_path / "merged.npy", "--cluster", scheduler, "--slice", SLICE
    )
    assert (single.returncode, merged.returncode) == (0, 0), merged.stderr
    assert_identical(tmp_path / "merged.npy", tmp_path / "single.npy")
    told = [line.partition("; took")[0] for line in merged.stderr.splitlines()]
    assert all(line in single.stderr for line in told)


def test_files_of_every_kind_and_a_bad_one(scheduler, tmp_path):
    scene = random_scene(40_000)
    np.savetxt(tmp_path / "text.csv", encode(scene, "sc16q11").reshape(-1, 2), "%d", ", ")
    (tmp_path / "rotten.csv").write_text(
        (tmp_path / "text.csv").read_text() + "x, y\n1, 2\n"
    )
    scene.tofile(tmp_path / "raw.cf32")
    (tmp_path / "empty.cf32").touch()
    write_sigmf(tmp_path / "described", scene.tobytes())
    flags = (
        "text.csv",
        "absent.cs8",
        "empty.cf32",
        "rotten.csv",
        "raw.cf32",
        "described.sigmf-meta",
        "--rate=1e6",
    )
    single = pdw(*flags, cwd=tmp_path)
    merged = pdw(
        *flags, "-o", "-", "-o", "{name}.h5", "--cluster", scheduler, cwd=tmp_path
    )
    assert (merged.returncode, merged.stdout) == (1, single.stdout)
    assert merged.stderr.endswith("2 of 6 files failed: absent.cs8, rotten.csv\n")
    assert {path.name for path in tmp_path.glob("*.h5*")} == {
        "text.h5",
        "empty.h5",
        "raw.h5",
        "described.h5",
    }
    annotating = pdw(
        "described.sigmf-meta",
        "-o",
        "described.sigmf-meta",
        "--cluster",
        scheduler,
        cwd=tmp_path,
    )
    assert annotating.returncode == 0
    annotated, stored = (
        gpudsp.read_pdws(tmp_path / f"described.{kind}") for kind in ("sigmf-meta", "h5")
    )
    assert annotated["start_sample"].tolist() == stored["start_sample"].tolist() != []


@contextlib.contextmanager
def local_run(recording, output, *flags):
    """Gives the command and its workers, once the first slice is written."""
    command = [
        "gpudsp",
        "pdw",
        recording,
        "-o",
        output,
        "--cluster=local",
        "--workers=2",
        "--slice=2M",
        *flags,
    ]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as running:
        wait_until(
            lambda: running.poll() is not None
            or (output.exists() and output.stat().st_size > 10_000)
        )
        children = psutil.Process(running.pid).children()
        yield (
            running,
            [own for own in children if "spawn_main" in " ".join(own.cmdline())],
        )
    assert not psutil.wait_procs(children, timeout=10)[1]


def test_a_local_cluster_survives_the_death_of_its_workers(borders, device, tmp_path):
    with local_run(borders, tmp_path / "merged.npy", "--device", device) as (
        running,
        workers,
    ):
        ours = {running.pid, *(worker.pid for worker in workers)}
        listening = {
            own.laddr.ip
            for own in psutil.net_connections("tcp")
            if own.status == "LISTEN" and own.pid in ours
        }
        for worker in workers:
            worker.kill()
        written = (tmp_path / "merged.npy").stat().st_size
        said = running.stderr.read()
    assert (running.returncode, len(workers), listening) == (0, 2, {"127.0.0.1"}), said
    assert written < (tmp_path / "merged.npy").stat().st_size / 2
    pdw(borders, "-o", tmp_path / "single.npy", "--device", device)
    assert_identical(tmp_path / "merged.npy", tmp_path / "single.npy")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_nothing_that_passes_for_whole(number, borders, tmp_path):
    with local_run(borders, tmp_path / "merged.npy") as (running, _):
        (os.killpg if number == signal.SIGINT else os.kill)(running.pid, number)
        said = running.stderr.read()
    assert (running.returncode, "Traceback" in said) == (128 + number, False), said
    assert [path.name for path in tmp_path.iterdir()] == ["merged.npy.partial"]
    assert len(gpudsp.read_pdws(tmp_path / "merged.npy.partial")) > 0


def test_a_scheduler_that_goes_away_is_an_error(borders, tmp_path):
    with distributed.LocalCluster(
        n_workers=0,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    ) as cluster:
        command = [
            "gpudsp",
            "pdw",
            borders,
            "-o",
            tmp_path / "out.csv",
            "--cluster",
            cluster.scheduler_address,
        ]
        running = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        wait_until(lambda: cluster.scheduler.tasks)
    said = running.communicate(timeout=100)[1]
    assert (
        running.returncode,
        "cannot use the cluster" in said,
        "Traceback" in said,
    ) == (1, True, False), said
    assert list(tmp_path.iterdir()) == []


def test_an_address_where_nobody_listens(borders):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        result = pdw(borders, "--cluster", f"tcp://127.0.0.1:{reserved.getsockname()[1]}")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("gpudsp: error: cannot use the cluster")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("- --cluster local", "standard input"),
        ("a.cs8 --cluster local -o a.sigmf-data", "only PDWs"),
        ("a.cs8 --cluster local --slice 5", "--slice is 5"),
        ("a.cs8 --cluster local --workers 0", "--workers is 0"),
        ("a.cs8 --cluster local --profile", "without --cluster"),
        ("a.cs8 --cluster nonsense://", "give local, or an address"),
        ("a.cs8 --cluster=", "is empty"),
    ],
)
def test_refusals(flags, cause, tmp_path):
    result = pdw(*flags.split(), cwd=tmp_path)
    assert (result.returncode, cause in result.stderr) == (2, True), result.stderr


def test_without_dask():
    code = (
        "import sys; sys.modules['distributed'] = None;"
        "from gnuradio.gpudsp.cli import main; sys.exit(main())"
    )
    result = commands.run(sys.executable, "-c", code, "pdw", "a.cs8", "--cluster=local")
    assert (result.returncode, "--cluster needs Dask" in result.stderr) == (1, True)
