# SPDX-License-Identifier: GPL-3.0-or-later
"""The STFT, its inverse and harmonic-percussive separation, with librosa's arguments."""

from __future__ import annotations

import math
import numbers
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _native
from .._native import ParameterError
from . import kinds

_REAL = {
    "float16": "float32",
    "bfloat16": "float32",
    "float32": "float32",
    "float64": "float64",
}
_COMPLEX = {"complex64": "complex64", "complex128": "complex128"}
_COMPLEX_OF = {"float32": "complex64", "float64": "complex128", **_COMPLEX}
_REAL_OF = {"complex64": "float32", "complex128": "float64"}

_LIBROSA_NAMES = {"fft_size": "n_fft", "hop": "hop_length", "kernel": "kernel_size"}
_OWN_NAME = re.compile(rf"\b({'|'.join(_LIBROSA_NAMES)})\b(?![^']*'(;|$))")


def stft(
    y: Any,
    *,
    n_fft: int = 2048,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Any = "hann",
    center: bool = True,
    dtype: Any = None,
    pad_mode: str = "constant",
    out: Any = None,
    device: str = "auto",
) -> Any:
    """Return the short-time Fourier transform of `y`, shaped (..., bins, frames).

    A real signal has 1 + n_fft // 2 bins. A complex one has n_fft, in the FFT's order.
    """
    y, name = _signal(y)
    settings = _framing(name, n_fft, hop_length, win_length, window, center)
    settings.update(pad_mode=pad_mode, device=device)
    job = _Job("stft", y, name, y.shape[:-1], y.shape[-1], settings)
    wanted = _result_type(dtype, _COMPLEX_OF[name], _COMPLEX)
    bins = int(n_fft) if name in _COMPLEX else int(n_fft) // 2 + 1
    [frames] = job.run([True], (bins,), "complex64")
    spectra = kinds.as_type(frames.swapaxes(-1, -2), wanted)
    return _into(out if out is None else out[..., : job.count], spectra)


def istft(
    stft_matrix: Any,
    *,
    hop_length: int | None = None,
    win_length: int | None = None,
    n_fft: int | None = None,
    window: Any = "hann",
    center: bool = True,
    dtype: Any = None,
    length: int | None = None,
    out: Any = None,
    device: str = "auto",
) -> Any:
    """Return the signal whose STFT is nearest to `stft_matrix`, shaped (..., samples).

    It is complex if the matrix has n_fft bins. An even number of bins can need `n_fft` or
    `dtype` to settle that.
    """
    spectra, name = _signal(stft_matrix, "stft_matrix", dimensions=2)
    *channels, bins, frames = spectra.shape
    two_sided = _is_two_sided(spectra, n_fft, dtype)
    size = bins if two_sided else 2 * (bins - 1)
    if n_fft is not None and n_fft != size:
        raise ParameterError(
            f"n_fft is {n_fft}, but stft_matrix has {bins} bins; give the STFT's own"
        )
    usual = _COMPLEX_OF[name] if two_sided else _REAL_OF[_COMPLEX_OF[name]]
    wanted = _result_type(dtype, usual, _COMPLEX if two_sided else _REAL)
    settings = _framing(usual, size, hop_length, win_length, window, center)
    settings.update(length=length, device=device)
    job = _Job("istft", spectra.swapaxes(-1, -2), "complex64", channels, frames, settings)
    [signal] = job.run([True], (), _single(usual))
    return _into(out, kinds.as_type(signal, wanted))


def hpss(
    y: Any,
    *,
    kernel_size: int | Sequence[int] = 31,
    power: float = 2.0,
    mask: bool = False,
    margin: float | Sequence[float] = 1.0,
    n_fft: int = 2048,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Any = "hann",
    center: bool = True,
    pad_mode: str = "constant",
    device: str = "auto",
) -> tuple[Any, Any]:
    """Return the harmonic (steady) and the percussive (transient) part of `y`.

    A pair for `kernel_size` or `margin` holds the harmonic and the percussive part's.
    """
    steady, transient = _separate([True, True], **locals())
    return steady, transient


def harmonic(
    y: Any,
    *,
    kernel_size: int | Sequence[int] = 31,
    power: float = 2.0,
    mask: bool = False,
    margin: float | Sequence[float] = 1.0,
    n_fft: int = 2048,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Any = "hann",
    center: bool = True,
    pad_mode: str = "constant",
    device: str = "auto",
) -> Any:
    """Return the first part that `hpss` would."""
    return _separate([True, False], **locals())[0]


def percussive(
    y: Any,
    *,
    kernel_size: int | Sequence[int] = 31,
    power: float = 2.0,
    mask: bool = False,
    margin: float | Sequence[float] = 1.0,
    n_fft: int = 2048,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Any = "hann",
    center: bool = True,
    pad_mode: str = "constant",
    device: str = "auto",
) -> Any:
    """Return the second part that `hpss` would."""
    return _separate([False, True], **locals())[0]


def _separate(
    wanted: Sequence[bool],
    y: Any,
    kernel_size: Any,
    n_fft: int,
    hop_length: int | None,
    win_length: int | None,
    window: Any,
    center: bool,
    **others: Any,
) -> list[Any]:
    y, name = _signal(y)
    settings = _framing(name, n_fft, hop_length, win_length, window, center)
    settings.update(others, kernel=kernel_size)
    job = _Job("separate", y, name, y.shape[:-1], y.shape[-1], settings)
    return [kinds.as_type(part, name) for part in job.run(wanted, (), _single(name))]


class _Job:
    """One pass of an engine over `array`, which has `count` items in each channel."""

    def __init__(
        self,
        task: str,
        array: Any,
        name: str,
        channels: Sequence[int],
        count: int,
        settings: dict[str, Any],
    ) -> None:
        self._gpu = kinds.gpu_of(array)
        self._array = kinds.contiguous(array, _single(name))
        self._channels = tuple(channels)
        try:
            self._native = _native.SpectralJob(
                task, math.prod(channels), count, self._gpu, settings
            )
        except ParameterError as error:
            text = _OWN_NAME.sub(lambda match: _LIBROSA_NAMES[match[1]], str(error))
            raise ParameterError(text) from None
        self.count: int = self._native.output_count()

    def run(self, wanted: Sequence[bool], item: tuple[int, ...], name: str) -> list[Any]:
        shape = (*self._channels, self.count, *item)
        results = [
            kinds.empty_like(self._array, shape, name, self._native) if wish else None
            for wish in wanted
        ]
        self._native.run(
            kinds.exported(self._array, self._gpu),
            [
                part if part is None else kinds.exported(part, self._gpu)
                for part in results
            ],
        )
        return [kinds.like(self._array, part) for part in results if part is not None]


def _single(name: str) -> str:
    return "complex64" if name in _COMPLEX else "float32"


def _signal(array: Any, argument: str = "y", dimensions: int = 1) -> tuple[Any, str]:
    """The array, and the type that results should match."""
    array = kinds.as_array(array)
    name = kinds.name_of(array.dtype)
    if name not in _REAL and name not in _COMPLEX:
        raise ParameterError(
            f"{argument}: cannot read an array of {name}; give floats or complex numbers"
        )
    if array.ndim < dimensions:
        raise ParameterError(
            f"{argument}: the shape is {tuple(array.shape)}; give {dimensions} or more "
            "dimensions, with time last"
        )
    return array, _REAL.get(name, name)


def _framing(
    name: str,
    n_fft: int,
    hop: int | None,
    win_length: int | None,
    window: Any,
    center: bool,
) -> dict[str, Any]:
    if callable(window):
        window = window(win_length or n_fft)
    if isinstance(window, numbers.Real):
        window = ("kaiser", window)
    elif hasattr(window, "shape"):
        window = kinds.to_numpy(window)
    return {
        "type": "complex" if name in _COMPLEX else "float",
        "fft_size": n_fft,
        "hop": hop,
        "win_length": win_length,
        "window": window,
        "center": center,
    }


def _is_two_sided(spectra: Any, n_fft: int | None, dtype: Any) -> bool:
    bins = spectra.shape[-2]
    if n_fft is not None:
        return bool(n_fft == bins)
    if bins % 2 or 0 in spectra.shape:
        return False
    if dtype is not None:
        return kinds.name_of(dtype) in _COMPLEX
    if _has_real_edges(spectra):
        return False
    if bins == 2048:
        return True  # the defaults invert each other
    if not spectra.any():
        return False  # silence, as librosa takes it
    raise ParameterError(
        f"stft_matrix has {bins} bins, which fits two kinds of signal; give n_fft={bins} "
        f"for a complex one, or n_fft={2 * (bins - 1)} for a real one"
    )


def _has_real_edges(spectra: Any) -> bool:
    """Whether the outer bins show a real signal. Magnitudes and zeros show nothing."""
    bins = np.nan_to_num(kinds.to_numpy(spectra[..., [0, -1, 1], :]), posinf=0, neginf=0)
    edges = bins[..., :2, :]
    has_phases = bins.imag.any() or (bins.real < 0).any()
    return bool(has_phases and np.abs(edges.imag).sum() < 1e-3 * np.abs(edges.real).sum())


def _result_type(dtype: Any, usual: str, possible: dict[str, str]) -> str:
    name = usual if dtype is None else kinds.name_of(dtype)
    if name not in possible:
        raise ParameterError(
            f"dtype is {name}, but the result is {usual}; give one like it"
        )
    return name


def _into(out: Any, result: Any) -> Any:
    if out is None:
        return result
    is_complex = [kinds.name_of(array.dtype) in _COMPLEX for array in (out, result)]
    if tuple(out.shape) != tuple(result.shape) or is_complex == [False, True]:
        raise ParameterError(
            f"out is {tuple(out.shape)} of {out.dtype}; give {tuple(result.shape)} of "
            f"{result.dtype}"
        )
    out[...] = result
    return out
