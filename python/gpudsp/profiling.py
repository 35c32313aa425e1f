# SPDX-License-Identifier: GPL-3.0-or-later
"""Where a flowgraph's time goes. docs/profiling.md describes the report."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator
from typing import Any

from . import _native
from .tables import aligned, in_bytes

_BUSY_WITH = {
    "host": "its thread",
    "kernels": "kernels",
    "to_device": "uploads",
    "to_host": "downloads",
}


class profile:
    """Measures every flowgraph and array function of this process, as a context.

    Afterwards `report` holds the figures, `print()` shows them as a table, and `json()`
    gives them as text.
    """

    def __init__(self) -> None:
        self._report: dict[str, Any] | None = None

    def __enter__(self) -> profile:
        self._profiler = _native.Profiler()
        self._report = None
        return self

    def __exit__(self, *_raised: object) -> None:
        self._report = json.loads(self._profiler.finish())
        del self._profiler

    @property
    def report(self) -> dict[str, Any]:
        if self._report is None:
            raise _native.Error("a profile has its report only after its `with` block")
        return self._report

    def json(self) -> str:
        return json.dumps(self.report, indent=2)

    def table(self) -> str:
        report = self.report
        parts = [_times(report), _memory(report), _ranges(report), _verdict(report)]
        return "\n\n".join("\n".join(lines) for lines in parts if lines)

    __str__ = table


@contextlib.contextmanager
def named_range(name: str) -> Iterator[None]:
    """Names a stretch of time, for a profile and for Nsight.

    Within a block's `work` it also times what is queued on that block's stream.
    """
    own = _native.NamedRange()
    own.begin(name)
    try:
        yield
    finally:
        own.end()


def _ms(seconds: float) -> str:
    return f"{seconds * 1e3:.3f}"


def _share(block: dict[str, Any], report: dict[str, Any]) -> str:
    return f"{block['busy_seconds'] / (report['seconds'] or 1):.0%}"


def _times(report: dict[str, Any]) -> list[str]:
    rows = [
        [
            *("block", "device", "busy", "calls", "mean batch", "least", "most"),
            *("timed", "kernels ms", "mean", "least", "most", "host ms", "set-up ms"),
        ]
    ]
    for block in report["blocks"]:
        row = [block["name"], block["device"] or "-", _share(block, report)]
        if block["device"]:
            batches, kernels = block["batch_items"], block["kernel_seconds"]
            row.append(str(block["calls"]))
            row += [f"{batches[key]:.0f}" for key in ("mean", "least", "most")]
            row.append(str(block["timed_calls"]))
            row += [_ms(kernels[key]) for key in ("total", "mean", "least", "most")]
            row += [_ms(block["host_seconds"]), _ms(block["setup_seconds"])]
        rows.append(row + [""] * (len(rows[0]) - len(row)))
    return aligned(rows, left=(0, 1)) if report["blocks"] else []


def _memory(report: dict[str, Any]) -> list[str]:
    rows = [["block", "to device", "ms", "to host", "ms", "pool", "pinned", "rings"]]
    for block in report["blocks"]:
        if block["device"]:
            row = [block["name"]]
            for moved in (block["to_device"], block["to_host"]):
                row += [in_bytes(moved["bytes"]), _ms(moved["seconds"])]
            row += [
                in_bytes(block[f"{kind}_bytes"]) for kind in ("pool", "pinned", "ring")
            ]
            rows.append(row)
    return aligned(rows) if rows[1:] else []


def _ranges(report: dict[str, Any]) -> list[str]:
    rows = [
        [
            *(own["name"], block.get("name", "-"), str(own["calls"])),
            *(_ms(own["host_seconds"]), _ms(own["device_seconds"])),
        ]
        for block in (*report["blocks"], report)
        for own in block.get("ranges", ())
    ]
    headings = ["range", "block", "calls", "host ms", "stream ms"]
    return aligned([headings, *rows], left=(0, 1)) if rows else []


def _verdict(report: dict[str, Any]) -> list[str]:
    if report["bottleneck"] is None:
        return ["No gpudsp block or array function ran during the profile."]
    busiest = max(report["blocks"], key=lambda block: block["busy_seconds"])
    lines = [
        f"The bottleneck is {busiest['name']}: busy for {_share(busiest, report)} of "
        f"{report['seconds']:.3g} s, mostly with {_BUSY_WITH[busiest['busy_with']]}."
    ]
    slowest = max(report["blocks"], key=lambda block: block.get("setup_seconds", 0))
    if slowest.get("setup_seconds", 0) > busiest["busy_seconds"]:
        lines.append(
            f"The set-up of {slowest['name']} took longer, but does not grow with the "
            f"run: {slowest['setup_seconds']:.3g} s."
        )
    return lines + [
        f"Items leave the GPU from {edge['from']}:{edge['port']} to {edge['to']}: "
        f"{in_bytes(edge['bytes'])}."
        for edge in report["edges_leaving_gpu"]
    ]
