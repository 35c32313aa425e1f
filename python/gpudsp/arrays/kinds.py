# SPDX-License-Identifier: GPL-3.0-or-later
"""What differs between NumPy, CuPy and PyTorch."""

from __future__ import annotations

import functools
import math
import sys
from typing import Any

import numpy as np

from .. import _native

# DLPack's numbers for CUDA device memory and CUDA managed memory.
_GPU_MEMORY = (2, 13)


def gpu_of(array: Any) -> int | None:
    if isinstance(array, np.ndarray) or not hasattr(array, "__dlpack_device__"):
        return None
    memory, index = array.__dlpack_device__()
    return int(index) if memory in _GPU_MEMORY else None


def is_tensor(array: Any) -> bool:
    return "torch" in sys.modules and isinstance(array, sys.modules["torch"].Tensor)


def as_array(given: Any) -> Any:
    """A tensor or a GPU's array as it is, and anything else as NumPy's."""
    return given if is_tensor(given) or gpu_of(given) is not None else np.asarray(given)


@functools.cache  # NumPy takes longer to name a type than the GPU to search a short array
def name_of(dtype: Any) -> str:
    is_torch = type(dtype).__module__ == "torch"
    return str(dtype).removeprefix("torch.") if is_torch else np.dtype(dtype).name


def as_type(array: Any, name: str) -> Any:
    """The array itself if it has that type, and otherwise a copy."""
    if is_tensor(array):
        return array.to(getattr(sys.modules["torch"], name))
    return array.astype(name, copy=False)


def contiguous(array: Any, name: str) -> Any:
    """The array itself where the engines can read it as that type, or else a copy."""
    if is_tensor(array):
        return as_type(array.detach().resolve_conj().resolve_neg(), name).contiguous()
    if not hasattr(array, "flags"):
        return array.astype(name)
    result = array.astype(name, order="C", copy=False)
    return result if getattr(result.flags, "aligned", True) else result.copy()


def exported(array: Any, gpu: int | None) -> Any:
    """A contiguous array as the native functions take it, after its library's work."""
    if gpu is None:
        return np.asarray(array)
    return array.__dlpack__(stream=_native.entry_stream(gpu))


def empty_like(model: Any, shape: tuple[int, ...], name: str, job: Any) -> Any:
    """For a native job's result, where the model lies. On the host it is NumPy's."""
    if gpu_of(model) is None:
        memory = job.fast_host_memory(math.prod(shape) * np.dtype(name).itemsize)
        return np.ndarray(shape, name, memory)
    if is_tensor(model):
        return model.new_empty(shape, dtype=getattr(sys.modules["torch"], name))
    if "cupy" not in sys.modules or not isinstance(model, sys.modules["cupy"].ndarray):
        raise _native.ParameterError(
            f"cannot make a result like a {type(model).__name__} on a GPU; give a CuPy "
            "or PyTorch array"
        )
    with model.device:
        return sys.modules["cupy"].empty(shape, name)


def like(model: Any, result: Any) -> Any:
    """A result as the model's kind of array."""
    if is_tensor(model) and not is_tensor(result):
        return sys.modules["torch"].from_numpy(result)
    return result


def to_numpy(array: Any) -> np.ndarray[Any, Any]:
    if is_tensor(array):
        array = array.detach().cpu()
    return np.asarray(array if gpu_of(array) is None else array.get())
