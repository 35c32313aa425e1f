# SPDX-License-Identifier: GPL-3.0-or-later
"""Trains of pulses, each of its own width and frequency, and noise to separate."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

RATE = 10e6
THRESHOLD = 0.1
MIN_WIDTH = 10
FULL_SCALE = 2048
SAMPLE_BYTES = 4
SETTINGS = {"format": "sc16q11", "threshold": THRESHOLD, "min_width": MIN_WIDTH}

_AMPLITUDE = 0.5
_NOISE_SIGMA = 0.005
_FIRST_START = 50


@dataclass(frozen=True)
class Workload:
    name: str
    interval: int
    widths: tuple[int, int]
    fixed_samples: int | None = None
    sweep: float = 0  # over the longest width, in cycles a sample

    def generate(self, xp: Any, samples: int) -> Any:
        """I and Q in turn, in the memory of `xp`, which is NumPy or CuPy."""
        rng = xp.random.default_rng(2)
        iq = xp.empty(2 * samples, xp.int16)
        step = (1 << 22) // self.interval * self.interval
        for first in range(0, samples, step):
            count = min(step, samples - first)
            pulses = -(-count // self.interval)
            width = rng.integers(self.widths[0], self.widths[1] + 1, (pulses, 1))
            cycles = rng.uniform(-0.4, 0.4, (pulses, 1))
            age = xp.arange(self.widths[1])
            rows = rng.standard_normal((pulses, 2 * self.interval), dtype=xp.float32)
            rows = (rows * xp.float32(_NOISE_SIGMA)).view(xp.complex64)
            start = min(_FIRST_START, self.interval - age.size)
            phase = (cycles + self.sweep / 2 * (age / age.size - 1)) * age
            rows[:, start : start + age.size] += (
                _AMPLITUDE * xp.exp(2j * np.pi * phase) * (age < width)
            )
            parts = rows.view(xp.float32).ravel()[: 2 * count]
            iq[2 * first : 2 * (first + count)] = xp.rint(parts * FULL_SCALE)
        return iq


SMALL = Workload("small", 10_000, (100, 100), fixed_samples=500_000)
SPARSE = Workload("sparse", 10_000, (100, 100))
DENSE = Workload("dense", 1_000, (20, 400))
LONG = Workload("long", 10_000, (1_000, 4_000))
CROWDED = Workload("crowded", 32, (10, 16))

MEDIAN_LENGTHS = (17, 31)


def separation_signal(most_samples: int) -> np.ndarray[Any, Any]:
    count = min(7_400_000, max(most_samples, 1 << 14))
    return np.random.default_rng(3).standard_normal(count, np.float32)
