# SPDX-License-Identifier: GPL-3.0-or-later
"""Figures of one width, and their pixels."""

from __future__ import annotations

import io
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib import font_manager, image
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

WIDTH_INCHES = 12
DPI = 150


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


def legible(text: str, most: int) -> str:
    """One line of up to `most` letters, with escapes for those that the font lacks."""
    font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    text = "".join(
        letter
        if letter.isprintable() and font.get_char_index(ord(letter))
        else ascii(letter)[1:-1]
        for letter in text[: 100 * most]
    )
    return text if len(text) <= most else f"{text[: most - 20]}…{text[-19:]}"
