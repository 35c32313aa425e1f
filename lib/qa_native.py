# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs each case of the C++ test program on each device."""

import os
import subprocess

import pytest


def case_names():
    listing = subprocess.run(
        ["qa_gpudsp", "--list_content"], capture_output=True, text=True, check=True
    )
    return [line.strip("* ") for line in listing.stderr.splitlines()]


@pytest.mark.parametrize("case", case_names())
def test_native(case, any_device):
    result = subprocess.run(
        ["qa_gpudsp", f"--run_test={case}"],
        env={**os.environ, "GPUDSP_TEST_DEVICE": any_device},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stdout + result.stderr
