# SPDX-License-Identifier: GPL-3.0-or-later
"""Fixtures for every test."""

import faulthandler
import os
from pathlib import Path

import numpy as np
import pytest
from gnuradio import gpudsp

LONGEST_TEST_SECONDS = int(os.environ.get("GPUDSP_TEST_SECONDS", "120"))


def pytest_configure(config):
    config.terminal_descriptor = os.dup(2)


@pytest.fixture(scope="session", autouse=True)
def _own_kernel_cache(tmp_path_factory):
    os.environ["GPUDSP_CACHE"] = str(tmp_path_factory.mktemp("kernels"))


@pytest.fixture(autouse=True)
def _end_a_hung_test(pytestconfig):
    faulthandler.dump_traceback_later(
        LONGEST_TEST_SECONDS, exit=True, file=pytestconfig.terminal_descriptor
    )
    yield
    faulthandler.cancel_dump_traceback_later()


def _available(name):
    if name == "cuda" and all(found.problem for found in gpudsp.devices()[1:]):
        pytest.skip("no usable GPU")
    return name


@pytest.fixture
def gpu():
    return _available("cuda")


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    """For arithmetic."""
    return _available(request.param)


@pytest.fixture(params=["cpu", "emulated", "cuda"])
def any_device(request):
    """For transfers and ordering, which the emulated device exercises without a GPU."""
    return _available(request.param)


@pytest.fixture(params=["emulated", "cuda"])
def remote_device(request):
    """Devices with memory of their own."""
    return _available(request.param)


@pytest.fixture
def recordings(pytestconfig):
    default = pytestconfig.rootpath.parent / "shared" / "recordings"
    folder = Path(os.environ.get("GPUDSP_RECORDINGS", default))
    if not (folder / "pulses.json").exists():
        pytest.skip("the public recordings are absent; set GPUDSP_RECORDINGS")
    return folder


@pytest.fixture(scope="session")
def librosa_results(pytestconfig):
    default = pytestconfig.rootpath / "build" / "librosa.npz"
    path = Path(os.environ.get("GPUDSP_LIBROSA_RESULTS", default))
    if not path.exists():
        pytest.skip("librosa's results are absent; scripts/test makes them")
    with np.load(path) as results:
        yield results
