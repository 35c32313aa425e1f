# SPDX-License-Identifier: GPL-3.0-or-later
"""What a report holds, and its figures."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..pdw_files.columns import Pdws
from .canvas import new_figure
from .palette import Palette
from .parameters import ParameterPanels
from .recording import Recording
from .scales import Scale, is_drawable, with_unit
from .spectrogram import View, draw_spectrogram, level_range, mark_pulses
from .style import BACKDROP, INK, LEFT, PLOT_RIGHT, SIDE_LEFT, pin_y_label

_LATEST_PLAIN_START_S = 1e5  # later times, as since 1970, make unreadable ticks


@dataclass(frozen=True)
class EmitterRow:
    number: int
    pulses: int
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Report:
    title: str
    notes: list[str]
    pdws: Pdws
    recording: Recording | None
    headings: tuple[str, ...]
    emitters: list[EmitterRow]

    def facts(self) -> list[str]:
        pdws, recording = self.pdws, self.recording
        strays = np.count_nonzero(pdws["emitter"] <= 0)
        facts = [f"Pulses: {len(pdws):,}", f"Emitters: {len(self.emitters):,}"]
        if strays:
            facts.append(f"Pulses of no emitter: {strays:,}")
        if recording:
            facts.append(f"Length: {with_unit(recording.samples / recording.rate, 's')}")
        for name, unit, values in (
            ("Rate", "S/s", [recording.rate] if recording else pdws["sample_rate_hz"]),
            ("Centre", "Hz", self._centers()),
        ):
            known = np.unique(np.extract(is_drawable(values), values))
            if known.any():
                ends = (with_unit(end, unit, 10) for end in np.unique(known[[0, -1]]))
                facts.append(f"{name}: {' to '.join(ends)}")
        if len(pdws) and not np.isnat(pdws["toa_utc"][0]):
            facts.append(
                f"First pulse: {np.datetime_as_string(pdws['toa_utc'][0], 'ms')}Z"
            )
        return facts

    def _centers(self) -> Any:
        centers = self.pdws["center_hz"][is_drawable(self.pdws["center_hz"])]
        if len(centers) == 0 and self.recording:
            return np.array([self.recording.center])
        return np.unique(centers)

    def figures(self, palette: Palette) -> dict[str, Any]:
        """Each under its description."""
        figures = {}
        if self.recording:
            figures["Spectrogram with the pulses marked"] = self._spectrograms(
                self.recording, palette
            )
        figure = new_figure(6.2)
        times, unit = self.pdws["toa_s"].astype(float), "s"
        if len(times) and not is_drawable(times).any():
            times, unit = self.pdws["start_sample"].astype(float), "samples"
        span = self._time_span(times)
        name = "Time"
        if unit == "s" and span.low > _LATEST_PLAIN_START_S:
            origin = int(times[is_drawable(times)].min())
            name, times = f"Time after {origin:,} s", times - origin
            span = self._time_span(times)
        ParameterPanels(figure).show(self.pdws, times, span, (name, unit))
        figures["Frequency, width, amplitude and PRI against time, and histograms"] = (
            figure
        )
        return figures

    def _time_span(self, times: Any) -> Scale:
        if self.recording and self.recording.samples:
            whole = self.recording.samples / self.recording.rate
            if not (times > whole).any():
                return Scale(0, whole)
        return Scale.around(times, least_span=1e-6, margin=0.01)

    def _spectrograms(self, recording: Recording, palette: Palette) -> Any:
        rate, centers = recording.rate, self._centers()
        is_retuned = len(centers) > 1
        center = 0 if is_retuned else centers[0]
        band = Scale(center - rate / 2, center + rate / 2)
        parts = [
            ("Spectrogram, peak hold", 0, max(recording.samples, 1), recording.whole)
        ]
        if recording.close_up:
            stretch, held = recording.close_up
            where = f"Close-up at ▼, {with_unit(stretch.samples / rate, 's')} long"
            parts.append((where, stretch.first, stretch.samples, held))

        figure = new_figure(2.75 * len(parts))
        rows = {"nrows": len(parts), "hspace": 0.42}
        rows |= {"top": 1 - 0.12 / len(parts), "bottom": 0.16 / len(parts)}
        plots = figure.add_gridspec(left=LEFT, right=PLOT_RIGHT, **rows)
        bars = figure.add_gridspec(left=SIDE_LEFT, right=SIDE_LEFT + 0.012, **rows)
        for row, (title, first, samples, held) in enumerate(parts):
            axes = figure.add_subplot(plots[row], title=title)
            view = View(Scale(first / rate, (first + samples) / rate), band, rate, center)
            image = draw_spectrogram(axes, held, view, level_range([held]), BACKDROP)
            view.time.apply(axes.xaxis, "Time", "s")
            band.apply(axes.yaxis, "From the centre" if is_retuned else "Frequency", "Hz")
            pin_y_label(axes)
            figure.colorbar(image, figure.add_subplot(bars[row]), label="dBFS")
            mark_pulses(axes, self.pdws, recording.starts, view, palette)
        if recording.close_up:
            whole, middle = figure.axes[0], (first + samples / 2) / rate
            above = whole.get_xaxis_transform()
            whole.plot(
                middle, 1.015, "v", ms=5, color=INK, transform=above, clip_on=False
            )
        return figure
