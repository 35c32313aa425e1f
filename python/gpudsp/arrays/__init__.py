# SPDX-License-Identifier: GPL-3.0-or-later
"""The blocks' engines as functions of NumPy, CuPy and PyTorch arrays."""

from .emitters import emitter_summaries, emitters
from .kernels import kernel
from .pinned import empty_pinned
from .pulses import pdws
from .spectral import harmonic, hpss, istft, percussive, stft

__all__ = [
    "emitter_summaries",
    "emitters",
    "empty_pinned",
    "harmonic",
    "hpss",
    "istft",
    "kernel",
    "pdws",
    "percussive",
    "stft",
]
