# SPDX-License-Identifier: GPL-3.0-or-later
"""Frequency, width, amplitude and PRI against time, each beside its histogram."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import StepPatch
from matplotlib.ticker import NullLocator

from ..pdw_files.columns import Pdws
from .dots import draw_dots
from .palette import Palette
from .scales import Scale, is_drawable, with_unit
from .style import FAINT_INK, LEFT, PLOT_RIGHT, RIGHT, SIDE_LEFT, pin_y_label

_BARS = 48


@dataclass(frozen=True)
class _Quantity:
    name: str
    unit: str
    values: Any
    least_span: float = 0
    may_be_log: bool = False
    outliers: float = 0  # the share at each end that need not be in the picture

    def scale(self) -> Scale:
        values = self.values[is_drawable(self.values)]
        if left_out := int(self.outliers * len(values)):
            values = np.partition(values, [left_out, -left_out - 1])[left_out:-left_out]
        return Scale.around(values, self.least_span, self.may_be_log)


def _quantities(pdws: Pdws) -> list[_Quantity]:
    def first_known(*choices: tuple[str, str, str], **scale: Any) -> _Quantity:
        known = (one for one in choices if is_drawable(pdws[one[0]]).any())
        column, name, unit = next(known, choices[-1])
        return _Quantity(name, unit, pdws[column].astype(float), **scale)

    return [
        first_known(("frequency_hz", "Frequency", "Hz"), least_span=5e3),
        first_known(
            ("width_s", "Width", "s"),
            ("width_samples", "Width", "samples"),
            may_be_log=True,
        ),
        first_known(
            ("power_dbm", "Amplitude", "dBm"),
            ("power_dbfs", "Amplitude", "dBFS"),
            least_span=6,
        ),
        first_known(
            ("emitter_pri_s", "PRI", "s"),
            ("pri_s", "Interval", "s"),
            may_be_log=True,
            outliers=0.001,  # silences would squash the patterns
        ),
    ]


class ParameterPanels:
    """Fills `figure`. Its axes are kept from one `show` to the next, which is faster."""

    def __init__(self, figure: Any, left: float = LEFT) -> None:
        self._figure, self._left = figure, left
        rows = {"nrows": 4, "top": 0.935, "bottom": 0.085, "hspace": 0.1}
        plots = figure.add_gridspec(left=left, right=PLOT_RIGHT, **rows)
        sides = figure.add_gridspec(left=SIDE_LEFT, right=RIGHT, **rows)
        self.plots, self.histograms = plots.subplots(), sides.subplots()
        for plot, histogram in zip(self.plots, self.histograms, strict=True):
            plot.grid(True)
            plot.tick_params(labelbottom=False, bottom=False)
            pin_y_label(plot)
            histogram.set(ylim=(0, _BARS), xticks=[], yticks=[])
        self.plots[-1].tick_params(labelbottom=True, bottom=True)
        self.histograms[-1].set_xlabel("Pulses")

    def show(
        self, pdws: Pdws, times: Any, span: Scale, time_label: tuple[str, str]
    ) -> None:
        """`time_label` is the name and the unit of `times`."""
        palette = Palette(pdws["emitter"])
        size = np.interp(np.log10(len(pdws) + 1), (2, 4.5), (4.5, 2))
        for plot, histogram, quantity in zip(
            self.plots, self.histograms, _quantities(pdws), strict=True
        ):
            for artist in (
                *plot.lines,
                *plot.texts,
                *histogram.patches,
                *histogram.texts,
            ):
                artist.remove()
            values = quantity.values
            scale = quantity.scale()
            scale.apply(plot.yaxis, quantity.name, quantity.unit)
            span.apply(plot.xaxis, *time_label)
            plot.xaxis.label.set_visible(plot is self.plots[-1])
            bars, known = scale.cells(values, _BARS), is_drawable(values)
            if unseen := np.count_nonzero(known & (bars < 0)):
                _add_note(plot, f"{unseen:,} off the scale", (0.91, 0.88))
            if not known.any():
                _add_note(plot, "not measured" if len(pdws) else "no pulses", (0.5, 0.5))
                plot.yaxis.set_major_locator(NullLocator())
                plot.set_ylabel(quantity.name)
            spacing = (size / 2, size / 4)
            draw_dots(
                plot, (times, span), (values, scale), palette, size=size, spacing=spacing
            )
            _draw_bars(histogram, bars, palette)
        self._draw_legend(palette)

    def _draw_legend(self, palette: Palette) -> None:
        self._figure.legends.clear()
        if not palette.legend:
            return
        labels = [own.label for own in palette.legend]
        if labels[0].isdigit():
            labels[0] = f"emitter {labels[0]}"
        ems = sum(0.62 * len(label) + 2.3 for label in labels)
        room = 72 * self._figure.get_figwidth() * (RIGHT - self._left)
        self._figure.legend(
            [
                Line2D([], [], color=own.colour, marker="o", ls="")
                for own in palette.legend
            ],
            labels,
            fontsize=min(9, room / ems),
            loc="center left",
            bbox_to_anchor=(self._left, 0.963),
            ncol=len(palette.legend),
            borderaxespad=0,
            columnspacing=1,
            handlelength=1,
            handletextpad=0.3,
        )


def _add_note(plot: Any, text: str, place: tuple[float, float]) -> None:
    note = plot.text(*place, text, color=FAINT_INK, ha="center", va="center")
    note.set(transform=plot.transAxes, backgroundcolor="white")


def _draw_bars(axes: Any, bars: Any, palette: Palette) -> None:
    """Stacks the groups, and writes the longest bar's count at its end."""
    groups = len(palette.groups)
    counts = np.bincount(
        ((bars + 1) * groups + palette.group_of_pulse), minlength=(_BARS + 1) * groups
    ).reshape(-1, groups)[1:]
    ends = counts[:, ::-1].cumsum(axis=1)[:, ::-1]
    for group, own, end in zip(palette.groups, counts.T, ends.T, strict=True):
        if own.any():
            steps = StepPatch(
                end, np.arange(_BARS + 1), baseline=end - own, orientation="horizontal"
            )
            steps.set(facecolor=group.colour, linewidth=0)
            axes.add_artist(steps)
    longest, place = ends.max(), ends[:, 0].argmax() + 0.5
    axes.set_xlim(0, 1.55 * max(longest, 1))
    if longest:
        count = with_unit(longest, "", 3).replace(" ", "")
        axes.text(1.04 * longest, place, count, size=8, color=FAINT_INK, va="center")
