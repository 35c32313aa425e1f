# SPDX-License-Identifier: GPL-3.0-or-later
"""What the tests of users' kernels share."""

import functools

import numpy as np
import pytest
from gnuradio import gpudsp
from gnuradio.gpudsp import _native


@functools.cache
def _has_nvrtc():
    try:
        _native.analyze_kernels({"source": "x"}, "7.5")
    except gpudsp.DeviceError as error:
        if "built without CUDA" not in str(error):
            raise
        return False
    return True


def need_nvrtc():
    if not _has_nvrtc():
        pytest.skip("built without CUDA")


def kernel(*settings, **named):
    """gpudsp.arrays.kernel. What builds for the CPU must compile for a GPU too."""
    made = gpudsp.arrays.kernel(*settings, **named)
    if named["device"] == "cpu" and _has_nvrtc():
        names = [row.name for row in gpudsp.kernel.parameters()]
        given = {**dict(zip(names, settings, strict=False)), **named, "function": None}
        _native.analyze_kernels(given, "7.5")
    return made


def delayed(items, count):
    """With zeros before the stream's start."""
    return np.concatenate([np.zeros((count, *items.shape[1:]), items.dtype), items])[
        : len(items)
    ]


def assert_close(found, expected):
    assert found.shape == expected.shape
    np.testing.assert_allclose(found, expected, rtol=2e-5, atol=2e-5)
