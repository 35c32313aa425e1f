# SPDX-License-Identifier: GPL-3.0-or-later
"""The spectrograms of a signal and of its parts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .canvas import WIDTH_INCHES, as_png, new_figure, write_line
from .peak_hold import Spectrogram
from .scales import Scale
from .spectrogram import View, draw_spectrogram, level_range
from .style import LEFT, styled

_ROW_INCHES = 2.5
_WINDOW_DPI = 90
_HIGHEST_AUDIO_RATE = 200_000


@dataclass(frozen=True)
class SeparationPicture:
    title: str
    spectrograms: Mapping[str, Spectrogram]  # by heading, the input's first
    samples: int
    rate: float | None

    def png(self) -> bytes:
        with styled():
            figure = new_figure(self._height())
            self._draw(figure)
            return as_png([figure])

    def show(self) -> None:
        """Returns when the window is closed."""
        from matplotlib import pyplot

        # Zooming would move the axes but not the spectrograms, which fit their pixels.
        with styled(), pyplot.rc_context({"toolbar": "None"}):
            self._draw(
                pyplot.figure(
                    "gpudsp separate", (WIDTH_INCHES, self._height()), _WINDOW_DPI
                )
            )
            pyplot.show()

    def _height(self) -> float:
        return _ROW_INCHES * len(self.spectrograms) + 0.8

    def _draw(self, figure: Any) -> None:
        held, rate = list(self.spectrograms.values()), self.rate or 1
        if held[0].is_complex:
            band = Scale(-rate / 2, rate / 2)
        elif self.rate and rate <= _HIGHEST_AUDIO_RATE:
            band = Scale(rate / 1024, rate / 2, is_log=True)
        else:
            band = Scale(0, rate / 2)
        view = View(Scale(0, max(self.samples, 1) / rate), band, rate)
        units = ("s", "Hz") if self.rate else ("samples", "cycles a sample")
        ends = {"top": 1 - 0.75 / self._height(), "bottom": 0.55 / self._height()}
        plots = figure.add_gridspec(
            len(held), left=LEFT, right=0.91, hspace=0.2, **ends
        ).subplots()
        levels = level_range(held)
        for axes, (heading, own) in zip(plots, self.spectrograms.items(), strict=True):
            image = draw_spectrogram(axes, own, view, levels, "magma")
            view.time.apply(axes.xaxis, "Time", units[0])
            band.apply(axes.yaxis, "Frequency", units[1])
            axes.set_title(heading)
            axes.label_outer()
        bar = figure.add_gridspec(left=0.925, right=0.938, **ends).subplots()
        figure.colorbar(image, bar, label="dBFS, peak hold")
        top = 1 - 0.26 / self._height()
        write_line(figure, LEFT, top, self.title, size=14, weight="bold")


def can_open_window() -> bool:
    from matplotlib import pyplot

    try:
        pyplot.switch_backend("qt5agg")
    except ImportError:  # which is how it says that there is no display
        return False
    return True
