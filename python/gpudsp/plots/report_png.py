# SPDX-License-Identifier: GPL-3.0-or-later
"""A report as one picture."""

from __future__ import annotations

import textwrap
from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from .canvas import as_png, new_figure, write_line
from .palette import COLOURS, Palette
from .report import Report
from .style import FAINT_INK, LEFT, RIGHT, RULE, styled

_LINE_INCHES = 0.23
_TABLE_LEFT, _LETTER_WIDTH = 0.015, 0.0059  # shares of the figure's width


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
    letters = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]
    ends = _TABLE_LEFT + 0.015 + _LETTER_WIDTH * np.cumsum(letters[:-1])
    last_left = ends[-1] + 0.015
    room = max(int((RIGHT - last_left) / _LETTER_WIDTH), 10)
    wrapped = [textwrap.wrap(cells[-1], room) or [""] for cells in rows]

    figure, heights = _lines(sum(map(len, wrapped)) + (left_out > 0))
    line = 0
    for row, cells, last_lines in zip([None, *shown], rows, wrapped, strict=True):
        font = {"size": 8.5, "va": "center", "weight": "normal" if row else "bold"}
        if row:
            dot = {"marker": "o", "color": palette.colour_of(row.number)}
            figure.add_artist(Line2D([_TABLE_LEFT + 0.01], [heights[line]], **dot))
        for end, cell in zip(ends, cells[:-1], strict=True):
            figure.text(end, heights[line], cell, ha="right", **font)
        for text in last_lines:
            figure.text(last_left, heights[line], text, **font)
            line += 1
        under = [heights[line - 1] - 0.5 / (len(heights) + 1)] * 2
        figure.add_artist(Line2D([_TABLE_LEFT, RIGHT], under, color=RULE, linewidth=0.6))
    if left_out:
        more = f"and {left_out:,} more, which an HTML report lists"
        write_line(figure, _TABLE_LEFT, heights[-1], more, color=FAINT_INK)
    return figure
