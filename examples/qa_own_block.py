# SPDX-License-Identifier: GPL-3.0-or-later
"""The C++ block in own_block/ builds against an installed gpudsp, and runs."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from gnuradio import gpudsp

from qa_support.commands import run
from qa_support.recordings import write_sigmf
from qa_support.signals import assert_same_pdws, random_scene

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def limit_file(tmp_path_factory):
    if ready_made := shutil.which("limit_file"):  # for a GPU's host that cannot build it
        return ready_made
    folder = tmp_path_factory.mktemp("own_block")
    source = shutil.copytree(ROOT / "examples" / "own_block", folder / "source")
    prefixes = f"{folder / 'prefix'};{os.environ.get('CONDA_PREFIX', '')}"
    for step in (
        ("--install", ROOT / "build", "--prefix", folder / "prefix"),
        (
            "-S",
            source,
            "-B",
            folder / "build",
            "-GNinja",
            f"-DCMAKE_PREFIX_PATH={prefixes}",
        ),
        ("--build", folder / "build"),
    ):
        result = run(
            "cmake",
            *step,
            env={**os.environ, "PATH": f"{os.environ['PATH']}:/usr/local/cuda/bin"},
        )
        assert result.returncode == 0, result.stdout + result.stderr
    return folder / "build" / "limit_file"


def test_it_works_on_the_ring(limit_file, any_device, tmp_path):
    samples = random_scene(600_000)
    recording = write_sigmf(tmp_path / "scene", samples.tobytes())
    result = run(limit_file, recording, 0.125, tmp_path / "pdws.npy", any_device)
    assert result.returncode == 0, result.stderr
    limited = samples * np.minimum(1, 0.125 / abs(samples))
    assert_same_pdws(
        np.load(tmp_path / "pdws.npy"), gpudsp.arrays.pdws(limited, 1e6, device="cpu")
    )
    [row] = [
        own for own in json.loads(result.stdout)["blocks"] if own["name"] == "limiter0"
    ]
    assert (row["to_device"]["bytes"], row["to_host"]["bytes"]) == (0, 0)
    assert (row["batch_items"]["total"], row["ranges"][0]["name"]) == (600_000, "limit")
