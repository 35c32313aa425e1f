# SPDX-License-Identifier: GPL-3.0-or-later
"""Any number of pulses as dots, in a time that the picture's size bounds."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from .palette import Palette
from .scales import Scale


def draw_dots(
    axes: Any,
    x: tuple[Any, Scale],
    y: tuple[Any, Scale],
    palette: Palette,
    *,
    size: float,
    spacing: tuple[float, float],
) -> None:
    """Draws one pulse in each cell of `spacing` points: that of the rarest colour."""
    points = axes.bbox.size * 72 / axes.figure.dpi
    columns, rows = np.maximum(points // spacing, 1).astype(int)
    column, row = x[1].cells(x[0], columns), y[1].cells(y[0], rows)
    cell = np.where((column < 0) | (row < 0), rows * columns, row * columns + column)
    shown = np.full(rows * columns + 1, -1)
    in_turn = np.argsort(palette.group_of_pulse, kind="stable")
    shown[cell[in_turn]] = in_turn
    shown = shown[:-1][shown[:-1] >= 0]
    for index, group in enumerate(palette.groups):
        own = shown[palette.group_of_pulse[shown] == index]
        dots = Line2D(x[0][own], y[0][own], color=group.colour, linestyle="none")
        dots.set(marker="o", markersize=size, markeredgewidth=0)
        axes.add_artist(dots)
