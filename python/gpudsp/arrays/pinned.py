# SPDX-License-Identifier: GPL-3.0-or-later
"""Host arrays that a GPU copies at its link's full rate."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _native


def empty_pinned(
    shape: int | Sequence[int], dtype: Any = np.float32, *, device: str = "auto"
) -> np.ndarray[Any, Any]:
    """As `numpy.empty`, in page-locked memory. With no GPU the memory is ordinary.

    It is freed with the array's last view.
    """
    item = np.dtype(dtype)
    if item.hasobject:
        raise _native.ParameterError("a pinned array cannot hold Python objects")
    model = np.broadcast_to(np.empty((), np.uint8), shape)  # checks the shape
    memory = _native.pinned_bytes(min(model.size * item.itemsize, 2**63), device)
    return np.ndarray(model.shape, item, memory)
