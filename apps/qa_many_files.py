# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp pdw on several recordings."""

import csv

import numpy as np
import pytest
from gnuradio import gpudsp

from qa_support import commands
from qa_support.recordings import write_sigmf
from qa_support.signals import encode, random_scene

NAMES = ["a.cs16", '=1+2, "b".cs16', "c.cs16"]


@pytest.fixture
def pdw(tmp_path):
    for seed, name in enumerate(NAMES):
        encode(random_scene(50_000, seed), "cs16").tofile(tmp_path / name)
    return lambda *flags: commands.run(
        "gpudsp", "pdw", *flags, "--rate=1e6", cwd=tmp_path
    )


def test_one_table_names_each_pulses_file(pdw, device, tmp_path):
    (tmp_path / "all.csv").write_text("old\n" * 100_000)
    result = pdw(*NAMES, "-o", "-", "-o", "all.csv", "--device", device)
    assert result.returncode == 0, result.stderr
    assert result.stdout == (tmp_path / "all.csv").read_text()
    expected = []
    for name in NAMES:
        header, *rows = csv.reader(pdw(name, "--device", device).stdout.splitlines())
        expected += [[name.replace("=", "./="), *row] for row in rows]
    assert list(csv.reader(result.stdout.splitlines())) == [["file", *header], *expected]
    assert len(gpudsp.read_pdws(tmp_path / "all.csv")) == len(expected) > 100


def test_each_gets_files_of_its_own(pdw, tmp_path):
    (tmp_path / "deep").mkdir()
    for number in range(2):
        write_sigmf(
            tmp_path / "deep" / f"r{number}", random_scene(50_000, number).tobytes()
        )
    both_files_of_each = sorted(
        f"deep/{path.name}" for path in (tmp_path / "deep").iterdir()
    )
    outputs = "-o", "{name}.npy", "-o", "{folder}/{name}.sigmf-meta"
    result = pdw(*both_files_of_each, *outputs, "--emitter-table", "{name}-emitters.csv")
    assert (result.returncode, result.stderr.count("pulses in")) == (0, 2), result.stderr
    for number in range(2):
        expected = gpudsp.arrays.pdws(random_scene(50_000, number), 1e6)["start_sample"]
        for path in (f"r{number}.npy", f"deep/r{number}.sigmf-meta"):
            assert np.array_equal(
                gpudsp.read_pdws(tmp_path / path)["start_sample"], expected
            )
        assert (tmp_path / f"r{number}-emitters.csv").exists()
    assert pdw("a.cs16", "-o", "{name}.npy").returncode == 0
    assert (tmp_path / "a.npy").exists()


def test_a_bad_file_is_reported_and_the_others_go_on(pdw, tmp_path):
    (tmp_path / "bad.sigmf-meta").write_text("{")
    result = pdw(
        "absent.cs16", "a.cs16", "bad.sigmf-meta", "c.cs16", "-o", "-", "-o", "{name}.h5"
    )
    assert result.returncode == 1
    assert "error: bad.sigmf-meta: " in result.stderr
    assert result.stderr.endswith("2 of 4 files failed: absent.cs16, bad.sigmf-meta\n")
    assert result.stdout == pdw("a.cs16", "c.cs16").stdout
    assert sorted(path.name for path in tmp_path.glob("*.h5*")) == ["a.h5", "c.h5"]


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        ("a.cs16 c.cs16 -o all.h5", 2, "as in -o '{name}.h5'"),
        ("a.cs16 c.cs16 -o ./c.cs16", 2, "also an input"),
        ("a.cs16 a.csv -o {name}.csv", 2, "also an input"),
        ("a.cs16 deep/a.cs16 -o {name}.npy", 2, "two outputs would go to 'a.npy'"),
        ("a.cs16 c.cs16 --emitter-table t.csv", 2, "two outputs would go to 't.csv'"),
        ("a.cs16 - -o new.csv", 2, "the only FILE"),
        ("a.cs16 c.cs16 -o a.csv --threshold loud", 2, "--threshold: cannot read"),
        (
            "a.cs16 c.cs16 -o new.csv --min-width 9 --max-width 5",
            2,
            "2 of 2 files failed",
        ),
        ("x.cs16 y.cs16 -o a.csv", 1, "2 of 2 files failed"),
        ("a.cs16 c.cs16 -o nowhere/all.csv", 1, "cannot write 'nowhere/all.csv'"),
        ("a.cs16 c.cs16 -o /dev/full", 1, "No space left"),
        ("a.cs16 --workers 2", 2, "give --cluster too"),
    ],
)
def test_refusals_leave_every_file_as_it_was(flags, status, cause, pdw, tmp_path):
    (tmp_path / "a.csv").write_text("kept")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = pdw(*flags.split())
    assert (result.returncode, result.stderr.count(cause)) == (status, 1), result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
