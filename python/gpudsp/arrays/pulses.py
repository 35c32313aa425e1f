# SPDX-License-Identifier: GPL-3.0-or-later
"""Pulse descriptor words from an array."""

from __future__ import annotations

from typing import Any

import numpy as np

from .. import _native
from .._native import ParameterError
from . import kinds

# What I and Q are stored as: their size in bytes, and the format if the type settles it.
_PARTS = {
    "complex64": (4, "cf32"),
    "float32": (4, "cf32"),
    "int16": (2, None),
    "int8": (1, "cs8"),
    "uint8": (1, "cu8"),
}
_NARROWED = {"complex128": "complex64", "float64": "float32"}


def pdws(
    samples: Any,
    sample_rate: float | str,
    *,
    format: str | None = None,
    **settings: Any,
) -> np.ndarray[Any, Any]:
    """Return the pulse descriptor words of `samples`, as a structured array.

    `samples` is complex and one-dimensional, or holds I and Q in turn, flat or in two
    columns. An int16 array needs `format`, sc16q11 or cs16. An array on a GPU is read in
    place, after the work that its library has queued.

    `settings` are center, threshold, hysteresis, min_width, max_width, min_gap,
    min_floor, preset, false_alarm_rate, start_time, intrapulse, reference_level and
    device, as `pdw_extractor` takes them. `flag_names` spells out the `flags` column,
    and `modulation` indexes `MODULATIONS`.
    """
    samples = kinds.as_array(samples)
    gpu = kinds.gpu_of(samples)
    name = kinds.name_of(samples.dtype)
    name = _NARROWED.get(name, name)
    checked = _checked_format(name, tuple(samples.shape), format)
    settings.update(sample_rate=sample_rate, format=checked)
    words = _native.pdws(kinds.exported(kinds.contiguous(samples, name), gpu), settings)
    return np.frombuffer(words, _native.pdw_dtype)


def _checked_format(name: str, shape: tuple[int, ...], given: str | None) -> str:
    if name not in _PARTS:
        raise ParameterError(
            f"samples: cannot read an array of {name}; give complex numbers, or I and Q "
            "as float32, int16, int8 or uint8"
        )
    if name == "complex64":
        if len(shape) != 1:
            raise ParameterError(f"samples: the shape is {shape}; give one dimension")
    elif shape[1:] != (2,) and (len(shape) != 1 or shape[0] % 2):
        raise ParameterError(
            f"samples: the shape is {shape}; give whole I and Q pairs, flat or in two "
            "columns"
        )

    part_bytes, implied = _PARTS[name]
    if given is None:
        if name == "int16":
            raise ParameterError(
                "format: int16 samples need it; give sc16q11 (full scale 2048) or cs16 "
                "(full scale 32768)"
            )
        if name == "float32" and len(shape) == 1:
            raise ParameterError(
                "format: a flat array of floats could be a real signal; give cf32 if it "
                "holds I and Q in turn"
            )
        return str(implied)
    given = str(given)
    unsigned = given.lower() == "cu8"
    if _native.sample_bytes(given) != 2 * part_bytes or unsigned != (name == "uint8"):
        raise ParameterError(f"format: {given} does not describe an array of {name}")
    return given
