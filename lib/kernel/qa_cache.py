# SPDX-License-Identifier: GPL-3.0-or-later
"""Compiled kernels are kept on disk."""

import os
import sys

import pytest
from gnuradio import gpudsp
from gnuradio.gpudsp.arrays import kernel

from qa_support import commands


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GPUDSP_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def compilations(device, gain=2, **settings):
    before = gpudsp.resources_used().compilations
    assert kernel(f"x * {gain}", **settings, device=device)([1]) == gain
    return gpudsp.resources_used().compilations - before


def test_only_new_code_is_compiled(cache, device):
    assert [compilations(device), compilations(device), compilations(device, 3)] == [
        1,
        0,
        1,
    ]
    assert [compilations(device, params={"unused": value}) for value in (1, 2)] == [1, 0]
    assert compilations(device, inputs="float x") == 1
    code = (
        f"from gnuradio import gpudsp; gpudsp.kernel('x * 2', device='{device}');"
        "print(gpudsp.resources_used().compilations)"
    )
    assert commands.run(sys.executable, "-c", code).stdout == "0\n"


def test_a_damaged_entry_is_made_again(cache, device):
    compilations(device)
    [entry] = cache.iterdir()
    whole = entry.read_bytes()
    for damaged in (b"", whole[:-100], whole[:-50] + b"\xff" * 50):
        entry.write_bytes(damaged)
        assert [compilations(device), compilations(device)] == [1, 0]


def test_a_cache_that_cannot_be_written_is_no_error(cache):
    cache.write_text("a file in the folder's place")
    assert [compilations("cpu"), compilations("cpu")] == [1, 1]


def test_the_least_used_of_over_a_thousand_go(cache):
    compilations("cpu")
    for number in range(1005):
        (old := cache / f"{number}.gpudsp-kernel").touch()
        os.utime(old, (number, number))
    (cache / "notes").touch()
    os.utime(cache / "notes", (0, 0))
    assert [compilations("cpu", 3), compilations("cpu")] == [1, 0]
    names = {path.stem for path in cache.iterdir()}
    assert (len(names), names & {"6", "7", "notes"}) == (1001, {"7", "notes"})
