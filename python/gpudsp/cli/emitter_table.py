# SPDX-License-Identifier: GPL-3.0-or-later
"""The emitters that a command has found, for a terminal and as CSV."""

from __future__ import annotations

import argparse
import math
from collections.abc import Sequence
from typing import Any

from .._native import EmitterSummary, ParameterError
from ..tables import aligned
from .whole_file import WholeFile

_MOST_ROWS = 40
_MOST_LEVELS = 8
HEADINGS = ("emitter", "pulses", "missed", "frequency", "width", "duty", "PRI", "kind")
_PREFIXES = {-9: "n", -6: "u", -3: "m", 0: "", 3: "k", 6: "M", 9: "G"}


def table_lines(emitters: Sequence[Any]) -> list[str]:
    busiest = sorted(emitters, key=lambda emitter: -emitter.pulses)[:_MOST_ROWS]
    rows = [HEADINGS, *map(row_of, sorted(busiest, key=lambda emitter: emitter.number))]
    lines = aligned(rows, left=(len(HEADINGS) - 1,))
    if len(emitters) > len(busiest):
        lines.append(f"and {len(emitters) - len(busiest)} more; see --emitter-table")
    return lines


def table_file(given: argparse.Namespace, outputs: Sequence[str]) -> WholeFile | None:
    if given.emitter_table is None:
        return None
    if given.emitter_table == "-":
        raise ParameterError("emitter_table is '-', where the PDWs go; name a file")
    return WholeFile(given.emitter_table, (), [getattr(given, "file", "-"), *outputs])


def save_table(file: WholeFile, emitters: Sequence[Any]) -> None:
    rows = [
        [_cell(getattr(emitter, name)) for name in EmitterSummary.FIELDS]
        for emitter in emitters
    ]
    file.write(
        "".join(f"{','.join(row)}\n" for row in [EmitterSummary.FIELDS, *rows]).encode()
    )


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return "|".join(map(_cell, value))
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.12g}"
    return str(value)


def row_of(emitter: Any) -> tuple[str, ...]:
    return (
        str(emitter.number),
        str(emitter.pulses),
        str(emitter.missed) if emitter.pri_kind else "",
        _frequencies(emitter),
        _scaled([emitter.width_s], "s", 4),
        "" if math.isnan(emitter.duty) else f"{100 * emitter.duty:.3g}%",
        _scaled([emitter.pri_s], "s", 5),
        _pattern(emitter),
    )


def _frequencies(emitter: Any) -> str:
    channels = emitter.frequencies_hz
    if len(channels) == 1:
        return _scaled(channels, "Hz", 7)
    if channels:
        return f"{len(channels)} from {_scaled([channels[0], channels[-1]], 'Hz', 7)}"
    return _scaled([emitter.frequency_min_hz, emitter.frequency_max_hz], "Hz", 7)


def _pattern(emitter: Any) -> str:
    kind, levels = emitter.pri_kind, emitter.pri_levels_s
    if kind in ("", "fixed"):
        return str(kind)
    if kind == "staggered" and len(levels) <= _MOST_LEVELS:
        detail = _scaled(levels, "s", 5, between=", ")
    else:
        detail = _scaled([emitter.pri_min_s, emitter.pri_max_s], "s", 4)
        if kind == "staggered":
            detail = f"{len(levels)} levels from {detail}"
    frame = _scaled([emitter.frame_s], "s", 5)
    return f"{kind}: {detail}" + (f", every {frame}" if frame else "")


def _scaled(values: list[float], unit: str, digits: int, between: str = " to ") -> str:
    if any(map(math.isnan, values)):
        return ""
    largest = max(map(abs, values)) or 1
    power = min(max(3 * math.floor(math.log10(largest) / 3), -9), 9)
    numbers = between.join(f"{value / 10**power:.{digits}g}" for value in values)
    return f"{numbers} {_PREFIXES[power]}{unit}"
