# SPDX-License-Identifier: GPL-3.0-or-later
"""A recording's spectrograms: of the whole, and of a stretch that shows single pulses."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from .peak_hold import Spectrogram

_PULSES = 30
_MOST_WIDTHS = 200  # so that a usual pulse is some pixels wide
_CANDIDATES = 500


@dataclass(frozen=True)
class Stretch:
    first: int
    samples: int
    window: int


@dataclass(frozen=True)
class Recording:
    rate: float
    center: float
    samples: int
    starts: Any  # each pulse's first sample
    whole: Spectrogram
    close_up: tuple[Stretch, Spectrogram] | None = None


def choose_stretch(pdws: Any, starts: Any, samples: int) -> Stretch | None:
    """The one with the most emitters, and then pulses."""
    inside = np.flatnonzero((starts >= 0) & (starts < samples))
    inside = inside[np.argsort(starts[inside], kind="stable")]
    starts, emitters = starts[inside], pdws["emitter"][inside]
    if len(starts) == 0:
        return None
    width = max(int(np.median(pdws["width_samples"])), 4)
    interval = int(np.median(np.diff(starts))) if len(starts) > 1 else 0
    length = min(
        max(min(_PULSES * (interval + width), _MOST_WIDTHS * width), 10 * width), samples
    )
    firsts = np.clip(
        starts[:: len(starts) // _CANDIDATES + 1] - length // 25, 0, samples - length
    )

    def worth(first: int) -> tuple[int, int]:
        own = emitters[slice(*np.searchsorted(starts, [first, first + length]))]
        return np.count_nonzero(np.unique(own)), min(len(own), _PULSES)

    window = 2 ** int(np.clip(np.log2(width), 4, 9))
    return Stretch(max(firsts.tolist(), key=worth), length, window)
