# SPDX-License-Identifier: GPL-3.0-or-later
"""Draws a spectrogram, and pulses on it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.collections import PatchCollection
from matplotlib.patches import Rectangle

from .dots import draw_dots
from .palette import Palette
from .peak_hold import Spectrogram
from .scales import Scale

_MOST_BOXES = 300
_BOX_MARGIN_POINTS = 2
_LEAST_RANGE_DB, _MOST_RANGE_DB = 20, 70


@dataclass(frozen=True)
class View:
    """The part of a signal that a pair of axes shows."""

    time: Scale
    frequency: Scale
    rate: float
    center: float = 0


def level_range(spectrograms: Sequence[Spectrogram]) -> tuple[float, float]:
    """From the first one's noise to the strongest peak."""
    highest = max(float(own.levels.max()) for own in spectrograms)
    lowest = max(
        float(np.percentile(spectrograms[0].levels, 20)), highest - _MOST_RANGE_DB
    )
    return lowest, max(highest, lowest + _LEAST_RANGE_DB)


def draw_spectrogram(
    axes: Any, held: Spectrogram, view: View, levels: tuple[float, float], colours: Any
) -> Any:
    """Each pixel takes the highest level that it covers; resampling would lose peaks."""
    width, height = axes.bbox.size.astype(int)
    bins = held.levels.shape[1]
    size, zero = (bins, bins // 2) if held.is_complex else (2 * (bins - 1), 0)
    edges = (
        (view.time.edges(width) * view.rate - held.first) / held.step,
        (view.frequency.edges(height) - view.center) / view.rate * size + zero + 0.5,
    )
    pixels = held.levels
    for axis, own in enumerate(edges):
        places = np.clip(own, 0, pixels.shape[axis] - 1).astype(int)
        covered = pixels.take(np.arange(places[-1] + 1), axis)
        pixels = np.maximum.reduceat(covered, places[:-1], axis)
    return axes.imshow(
        pixels.T,
        cmap=colours,
        vmin=levels[0],
        vmax=levels[1],
        origin="lower",
        aspect="auto",
        interpolation="nearest",
        extent=(0, 1, 0, 1),
        transform=axes.transAxes,
    )


def mark_pulses(axes: Any, pdws: Any, starts: Any, view: View, palette: Palette) -> None:
    """Boxes if they are few, or else dots. `starts` are samples of the spectrogram."""
    begins, widths = starts / view.rate, pdws["width_samples"] / view.rate
    offsets = pdws["frequency_hz"] - np.nan_to_num(pdws["center_hz"], nan=view.center)
    middles = view.center + np.nan_to_num(offsets, nan=0)
    [seen] = np.nonzero((begins + widths > view.time.low) & (begins < view.time.high))
    if len(seen) > _MOST_BOXES:
        x, y = (begins + widths / 2, view.time), (middles, view.frequency)
        draw_dots(axes, x, y, palette, size=2.2, spacing=(7, 3))
        return
    bands = np.fmin(pdws["bandwidth_hz"][seen], view.rate)
    margin = _BOX_MARGIN_POINTS * axes.figure.dpi / 72 / axes.bbox.size
    across, up = margin * (view.time.high - view.time.low, view.rate)
    boxes = [
        Rectangle(
            (begin - across, middle - band / 2 - up), width + 2 * across, band + 2 * up
        )
        for begin, width, middle, band in zip(
            begins[seen], widths[seen], middles[seen], bands, strict=True
        )
    ]
    colours = [palette.groups[group].colour for group in palette.group_of_pulse[seen]]
    axes.add_collection(
        PatchCollection(boxes, facecolor="none", edgecolor=colours, linewidth=1),
        autolim=False,
    )
