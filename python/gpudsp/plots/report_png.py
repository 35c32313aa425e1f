# SPDX-License-Identifier: GPL-3.0-or-later
"""A report as one picture."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from .canvas import as_png, new_figure, write_line
from .palette import COLOURS, Palette
from .report import Report
from .style import FAINT_INK, LEFT, RIGHT, RULE, styled

_LINE_INCHES = 0.23


def render_png(report: Report) -> bytes:
    palette = Palette(report.pdws["emitter"])
    with styled():
        figures = [_heading(report), *report.figures(palette).values()]
        return as_png(figures + ([_table(report, palette)] if report.emitters else []))


def _lines(count: int) -> tuple[Any, Any]:
    """A figure for so many lines of text, and the height of each one's middle."""
    figure = new_figure(_LINE_INCHES * (count + 1))
    return figure, 1 - np.arange(1, count + 1) / (count + 1)


def _heading(report: Report) -> Any:
    lines = ["    ".join(report.facts()), *report.notes]
    figure, heights = _lines(len(lines) + 2)
    write_line(figure, LEFT, heights[1] + 0.04, report.title, size=14, weight="bold")
    for height, line in zip(heights[2:], lines, strict=True):
        write_line(figure, LEFT, height, line, color=FAINT_INK)
    return figure


def _table(report: Report, palette: Palette) -> Any:
    busiest = sorted(report.emitters, key=lambda row: -row.pulses)[: len(COLOURS)]
    shown = sorted(busiest, key=lambda row: row.number)
    left_out = len(report.emitters) - len(shown)
    rows = [report.headings, *(row.cells for row in shown)]
    figure, heights = _lines(len(rows) + (left_out > 0))
    letters = np.array([max(map(len, column)) + 3 for column in zip(*rows, strict=True)])
    ends = LEFT + 0.0062 * letters.cumsum()
    for height, cells in zip(heights, rows, strict=False):
        weight = "bold" if cells is rows[0] else "normal"
        for end, cell in zip(ends, cells[:-1], strict=False):
            figure.text(end, height, cell, ha="right", va="center", weight=weight)
        write_line(figure, ends[-2] + 0.02, height, cells[-1], weight=weight)
        under = height - 0.5 / (len(heights) + 1)
        figure.add_artist(
            Line2D([LEFT, RIGHT], [under, under], color=RULE, linewidth=0.6)
        )
    for height, row in zip(heights[1:], shown, strict=False):
        colour = palette.colour_of(row.number)
        figure.add_artist(Line2D([LEFT + 0.01], [height], marker="o", color=colour))
    if left_out:
        more = f"and {left_out:,} more, which an HTML report lists"
        write_line(figure, LEFT, heights[-1], more, color=FAINT_INK)
    return figure
