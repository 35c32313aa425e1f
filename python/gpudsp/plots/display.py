# SPDX-License-Identifier: GPL-3.0-or-later
"""The block that plots PDWs live in a Qt window."""

from __future__ import annotations

import math
import numbers
import time
from typing import Any

import numpy as np
from PyQt5 import QtCore, QtWidgets

# isort: split
# Matplotlib's canvas takes the Qt that is loaded by now.
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure

from .._native import ParameterError, latest_pdws
from .parameters import ParameterPanels
from .scales import Scale
from .style import FAINT_INK, RIGHT, styled

_USUAL_SIZE, _BORDERS = QtCore.QSize(1100, 650), QtCore.QSize(44, 44)


class pdw_display(latest_pdws):  # type: ignore[misc]
    """Plots the last `span` seconds of PDWs, but no more than `history` of them.

    It is drawn every `update_time` seconds, or less often if that would take over half
    of the GUI's time. Make it after the QApplication, and lay out its `qwidget()`.
    """

    def __init__(
        self, span: float = 1.0, history: int = 100_000, update_time: float = 0.2
    ) -> None:
        _check("history", history, 1, 10_000_000)
        _check("update_time", update_time, 0.01, 3600)
        if QtCore.QCoreApplication.instance() is None:
            raise ParameterError(
                "pdw_display needs a QApplication; in GRC, set Generate Options to QT GUI"
            )
        self.set_span(span)
        super().__init__(int(history))
        self._update_time = update_time
        with styled():
            figure = Figure()
            self._canvas = _Canvas(figure)
            self._panels = ParameterPanels(figure, left=0.1)
            self._status = figure.text(
                RIGHT, 0.003, "", color=FAINT_INK, ha="right", va="bottom"
            )
        self._canvas.setMinimumSize(760, 500)
        self._drawn: tuple[Any, ...] = ()
        self._timer = QtCore.QTimer(self._canvas)
        self._timer.timeout.connect(self._refresh)
        self._timer.start(0)

    def qwidget(self) -> Any:
        return self._canvas

    def set_span(self, span: float) -> None:
        _check("span", span, 1e-9, 1e9)
        self._span = span

    def _refresh(self) -> None:
        began = time.perf_counter()
        state = self.count(), self._span, self._canvas.size()
        is_seen = self._canvas.isVisible() and not self._canvas.window().isMinimized()
        if is_seen and state != self._drawn:
            self._drawn = state
            self._draw()
        spent = time.perf_counter() - began
        self._timer.start(math.ceil(1000 * max(self._update_time - spent, spent)))

    def _draw(self) -> None:
        pdws = self.pdws()
        is_full = self.count() > len(pdws)
        with np.errstate(invalid="ignore"):
            ages = pdws["toa_s"] - pdws["toa_s"][-1:]
        # Later times than the newest are from before a restart.
        first = (
            np.flatnonzero((ages < -self._span) | (ages > self._span / 100)).max(
                initial=-1
            )
            + 1
        )
        cut = ", limited by the history" if is_full and first == 0 else ""
        self._status.set_text(f"{len(pdws) - first:,} of {self.count():,} pulses{cut}")
        with styled():
            label = "Time from the newest pulse", "s"
            self._panels.show(pdws[first:], ages[first:], Scale(-self._span, 0), label)
        self._canvas.draw()


class _Canvas(FigureCanvasQTAgg):  # type: ignore[misc]
    def showEvent(self, event: Any) -> None:
        """GRC's first window is too small, whatever its contents ask for."""
        super().showEvent(event)
        window, least = self.window(), self.minimumSize() + _BORDERS
        if window.size().expandedTo(least) != window.size():
            QtWidgets.QWidget.resize(
                window, window.size().expandedTo(_USUAL_SIZE + _BORDERS)
            )

    def draw(self) -> None:
        """Qt calls it too, on a change of size."""
        with styled():
            super().draw()


def _check(name: str, value: object, least: float, most: float) -> None:
    if not (isinstance(value, numbers.Real) and least <= float(value) <= most):
        raise ParameterError(
            f"{name} is {value!r}; give a number from {least:g} to {most:g}"
        )
