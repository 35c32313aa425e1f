# SPDX-License-Identifier: GPL-3.0-or-later
"""Figures of one width, and their pixels."""

from __future__ import annotations

import io
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib import font_manager, image
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure

from .style import RIGHT

WIDTH_INCHES = 12
DPI = 150
_MOST_LETTERS, _TAIL = 400, 18


def new_figure(height_inches: float) -> Any:
    return Figure((WIDTH_INCHES, height_inches), DPI)


def as_png(figures: Iterable[Any]) -> bytes:
    """One below the other."""
    pixels = []
    for figure in figures:
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        pixels.append(np.asarray(canvas.buffer_rgba()))
    file = io.BytesIO()
    image.imsave(file, np.concatenate(pixels), format="png", dpi=DPI)
    return file.getvalue()


def write_line(figure: Any, x: float, y: float, text: str, **font: Any) -> None:
    """Escapes what the font lacks, and drops the middle of a line that is too long."""
    line = figure.text(x, y, "", va="center", **font)
    face = font_manager.get_font(font_manager.findfont(line.get_fontproperties()))
    text = "".join(
        one if one.isprintable() and face.get_char_index(ord(one)) else ascii(one)[1:-1]
        for one in text
    )
    line.set_text(text[:_MOST_LETTERS])
    kept = min(len(text), _MOST_LETTERS)
    ruler = RendererAgg(1, 1, figure.dpi)
    while kept > _TAIL and line.get_window_extent(ruler).x1 > RIGHT * figure.bbox.width:
        kept = kept * 19 // 20
        line.set_text(f"{text[: max(kept - _TAIL, 0)]}…{text[-_TAIL:]}")
