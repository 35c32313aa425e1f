# SPDX-License-Identifier: GPL-3.0-or-later
"""A spectrogram of a stream of any length, in bounded memory."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from gnuradio import gr

from .._native import iq_convert, stft

_MOST_COLUMNS = 4096
_LEAST_BINS = 256


@dataclass(frozen=True)
class Spectrogram:
    """Row k holds the highest dBFS in each bin from sample `first + k * step` on."""

    levels: Any
    first: float
    step: float
    is_complex: bool


class PeakHold(gr.sync_block):  # type: ignore[misc]
    """Every sample counts, so that a single short pulse in an hour still shows."""

    def __init__(
        self, window: int, samples: int | None, device: str | None, type: str = "complex"
    ) -> None:
        size = max(window, _LEAST_BINS)
        self._is_complex = type == "complex"
        bins = size if self._is_complex else size // 2 + 1
        super().__init__("peak_hold", in_sig=[(np.float32, bins)], out_sig=None)
        self._hop = window // 2
        if samples is not None:
            self._hop = max(1, min(self._hop, samples // _MOST_COLUMNS))
        self._device = device
        self._stft = stft(
            type=type,
            fft_size=size,
            hop=self._hop,
            window=np.pad(np.hanning(window + 1)[:-1], (size - window) // 2).tolist(),
            output="power",
            normalize=True,
            device=device,
        )
        self._peaks = np.zeros((_MOST_COLUMNS, bins), np.float32)
        self._frames, self._frames_per_column = 0, 1

    def listen(self, top_block: gr.top_block, source: Any, format: str = "cf32") -> None:
        converter = [] if format == "cf32" else [iq_convert(format, device=self._device)]
        top_block.connect(source, *converter, self._stft, self)

    def work(self, inputs: list[Any], _outputs: list[Any]) -> int:
        frames = inputs[0]
        while len(frames):
            column, held = divmod(self._frames, self._frames_per_column)
            if column == _MOST_COLUMNS:
                self._merge_pairs()
                continue
            own, frames = np.split(frames, [self._frames_per_column - held])
            np.fmax(self._peaks[column], np.fmax.reduce(own), out=self._peaks[column])
            self._frames += len(own)
        return len(inputs[0])

    def _merge_pairs(self) -> None:
        merged = np.fmax(self._peaks[::2], self._peaks[1::2])
        self._peaks = np.concatenate([merged, np.zeros_like(merged)])
        self._frames_per_column *= 2

    def samples(self) -> int:
        """So far, to within a frame."""
        return max(self._frames - 1, 0) * self._hop

    def spectrogram(self) -> Spectrogram:
        columns = max(1, -(-self._frames // self._frames_per_column))
        peaks = np.nan_to_num(self._peaks[:columns], posinf=0)
        levels = 10 * np.log10(np.maximum(peaks, 1e-30))
        step = self._hop * self._frames_per_column
        return Spectrogram(levels, -self._hop / 2, step, self._is_complex)
