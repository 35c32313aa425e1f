# SPDX-License-Identifier: GPL-3.0-or-later
"""How every picture looks, whatever the user's own Matplotlib settings."""

from __future__ import annotations

from typing import Any

import matplotlib.style
from matplotlib.colors import LinearSegmentedColormap

INK = "#1f2430"
FAINT_INK = "#667085"
RULE = "#d5d9e0"

# Without hue, which is the emitters'. Dark for long, to keep noise and splatter quiet.
BACKDROP = LinearSegmentedColormap.from_list(
    "backdrop", ["#0b101c", "#242c3d", "#6b7488", "white"]
)

# Shares of a figure's width, so that the time axes of stacked figures line up.
LEFT, PLOT_RIGHT, SIDE_LEFT, RIGHT = 0.075, 0.87, 0.882, 0.985

_SETTINGS = {
    "font.size": 9,
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": "#98a2b3",
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.axisbelow": True,
    "axes.titlepad": 8,
    "grid.color": "#eaecf0",
    "xtick.color": FAINT_INK,
    "ytick.color": FAINT_INK,
    "legend.frameon": False,
}


def styled() -> Any:
    """A context for both making a figure and drawing it."""
    return matplotlib.style.context(["default", _SETTINGS])


def pin_y_label(axes: Any) -> None:
    """At the figure's edge, so that labels line up and stay still as the ticks change."""
    box = axes.get_position()
    axes.yaxis.set_label_coords((0.02 - box.x0) / box.width, 0.5)
