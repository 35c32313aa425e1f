# SPDX-License-Identifier: GPL-3.0-or-later
"""The examples compile, run, and find the pulses of the demonstration capture."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from qa_support.flowgraphs import parse_csv

FOLDER = Path(__file__).parent


@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("*.grc")))
def test_flowgraph(name, tmp_path):
    if shutil.which("grcc") is None:
        pytest.skip("GNU Radio Companion is not installed")

    def run(*command):
        return subprocess.run(command, cwd=tmp_path, check=False).returncode

    assert run(sys.executable, FOLDER / "make_capture.py", "capture.sc16q11") == 0
    assert run("grcc", "-o", ".", FOLDER / f"{name}.grc") == 0
    assert run(sys.executable, f"{name}.py") == 0
    found = parse_csv((tmp_path / "pdws.csv").read_text())
    assert found["width_samples"].tolist() == [100, 500, 100] * 5
    np.testing.assert_allclose(
        found["frequency_hz"], [1001.5e6, 998e6, 1001.5e6] * 5, atol=2e4
    )

    # The generated code never asks for errors, yet must not look successful.
    assert run(sys.executable, f"{name}.py", "--output", "/dev/full") == 1
