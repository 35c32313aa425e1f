# SPDX-License-Identifier: GPL-3.0-or-later
"""The blocks' engines as functions of NumPy, CuPy and PyTorch arrays."""

from __future__ import annotations

import functools
import sys
from typing import Any

import numpy as np

from . import _native
from ._native import ParameterError

# DLPack's numbers for CUDA device memory and CUDA managed memory.
_GPU_MEMORY = (2, 13)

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

    `settings` are center, threshold, hysteresis, min_width, max_width, min_gap and
    device, as `pdw_extractor` takes them. `flag_names` spells out the `flags` column.
    """
    gpu = _gpu_of(samples)
    samples = _contiguous(samples) if gpu is not None else _on_host(samples)
    settings.update(sample_rate=sample_rate, format=_checked_format(samples, format))
    if gpu is None:
        words = _native.host_pdws(samples, settings)
    else:
        exported = samples.__dlpack__(stream=_native.entry_stream(gpu))
        words = _native.device_pdws(exported, settings)
    return np.frombuffer(words, _native.pdw_dtype)


def _gpu_of(samples: Any) -> int | None:
    if isinstance(samples, np.ndarray) or not hasattr(samples, "__dlpack_device__"):
        return None
    memory, index = samples.__dlpack_device__()
    return int(index) if memory in _GPU_MEMORY else None


def _is_tensor(samples: Any) -> bool:
    return "torch" in sys.modules and isinstance(samples, sys.modules["torch"].Tensor)


@functools.cache  # NumPy takes longer to name a type than the GPU to search a short array
def _name_of(dtype: Any) -> str:
    return str(getattr(dtype, "name", dtype)).removeprefix("torch.")


def _contiguous(samples: Any) -> Any:
    """The array itself where the engines can read it, and otherwise a copy."""
    name = _name_of(samples.dtype)
    wanted = _NARROWED.get(name, name)
    if _is_tensor(samples):
        dtype = getattr(sys.modules["torch"], wanted)
        return samples.detach().resolve_conj().resolve_neg().to(dtype).contiguous()
    if wanted not in _PARTS:
        return samples
    if hasattr(samples, "flags"):
        return samples.astype(wanted, order="C", copy=False)
    return samples.astype(wanted)


def _on_host(samples: Any) -> np.ndarray[Any, Any]:
    array = np.asarray(_contiguous(samples) if _is_tensor(samples) else samples)
    result: np.ndarray[Any, Any] = _contiguous(array)
    return result if result.flags.aligned else result.copy()


def _checked_format(samples: Any, given: str | None) -> str:
    name, shape = _name_of(samples.dtype), tuple(samples.shape)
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
