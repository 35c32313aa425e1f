# SPDX-License-Identifier: GPL-3.0-or-later
"""Ranges, units and ticks of axes."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import ticker

_PREFIXES = {-9: "n", -6: "µ", -3: "m", 0: "", 3: "k", 6: "M", 9: "G"}
_LARGEST = 1e30  # beyond any measurement, yet safe to subtract and multiply


def is_drawable(values: Any) -> Any:
    return np.abs(values) < _LARGEST


def with_unit(value: float, unit: str, digits: int = 4) -> str:
    power = _power_for(float(f"{value:.{digits}g}"))
    return f"{value / 10**power:.{digits}g} {_PREFIXES[power]}{unit}"


def _power_for(value: float) -> int:
    return min(max(3 * math.floor(math.log10(abs(value) or 1) / 3), -9), 9)


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    is_log: bool = False

    @classmethod
    def around(
        cls,
        values: Any,
        least_span: float,
        may_be_log: bool = False,
        margin: float = 0.08,
    ) -> Scale:
        """The ends are round, so that they seldom move in a live picture."""
        values = values[is_drawable(values)]
        if len(values) == 0:
            return cls(0, 1)
        low, high = float(values.min()), float(values.max())
        if may_be_log and 0 < 4 * low < high:
            ends = (
                math.floor(4 * math.log10(low) - 0.3),
                math.ceil(4 * math.log10(high) + 0.3),
            )
            return cls(10 ** (ends[0] / 4), 10 ** (ends[1] / 4), is_log=True)
        span = max(high - low, least_span, abs(high) * (0.1 if may_be_log else 1e-9)) or 1
        middle, step = (low + high) / 2, 2.0 ** math.floor(math.log2(span * margin))
        reach = (0.5 + margin) * span
        return cls(
            step * math.floor((middle - reach) / step),
            step * math.ceil((middle + reach) / step),
        )

    def cells(self, values: Any, count: int) -> Any:
        """Which of `count` equal parts of the axis holds each value, or -1 for none."""
        with np.errstate(all="ignore"):
            if self.is_log:
                shares = np.log(values / self.low) / math.log(self.high / self.low)
            else:
                shares = (values - self.low) / (self.high - self.low)
            is_inside = (shares >= 0) & (shares <= 1)
            places = np.where(is_inside, np.minimum(shares * count, count - 1), -1)
        return places.astype(np.int32)

    def edges(self, count: int) -> Any:
        return (np.geomspace if self.is_log else np.linspace)(
            self.low, self.high, count + 1
        )

    def apply(self, axis: Any, name: str, unit: str) -> None:
        """Data stay in `unit`; only the labels take a prefix."""
        middle = math.sqrt(self.low * self.high) if self.is_log else 0
        power = _power_for(middle or max(abs(self.low), abs(self.high)) / 2)
        if unit not in ("s", "Hz"):
            power = 0
        elif self.high - self.low < 1e9:
            power = min(power, 6)  # 9405 MHz is read more easily than 9.405 GHz
        axis.axes.set(**{f"{axis.axis_name}scale": "log" if self.is_log else "linear"})
        axis.axes.set(**{f"{axis.axis_name}lim": (self.low, self.high)})
        if self.is_log:
            is_narrow = self.high < 400 * self.low
            axis.set_major_locator(
                ticker.LogLocator(subs=(1, 2, 5) if is_narrow else (1,))
            )
            axis.set_minor_locator(ticker.NullLocator())
        else:
            most = 8 if axis.axis_name == "x" else 6
            axis.set_major_locator(ticker.MaxNLocator(most, steps=(1, 2, 5, 10)))
        axis.set_major_formatter(
            lambda value, _place: ticker.Formatter.fix_minus(
                f"{value / 10**power + 0:.12g}"
            )
        )
        axis.set_label_text(f"{name} ({_PREFIXES[power]}{unit})")
