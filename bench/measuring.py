# SPDX-License-Identifier: GPL-3.0-or-later
"""Timing, and the table of results."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable


def seconds_of(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def median_of(repeats: int, timed: Callable[[], float]) -> float:
    """The first run only warms up: it loads kernels, plans FFTs and fills the pools."""
    timed()
    return statistics.median(timed() for _ in range(repeats))


def print_heading(title: str) -> None:
    print(f"\n{title:42}{'ms':>10}{'GS/s':>9}  {'beside':26}{'ms':>10}{'ratio':>8}")


def print_row(case: str, samples: int, ours: float, rival: str, theirs: float) -> None:
    print(
        f"{case:42}{ours * 1e3:10.3f}{samples / ours / 1e9:9.3f}  "
        f"{rival:26}{theirs * 1e3:10.3f}{theirs / ours:8.2f}",
        flush=True,
    )
