# SPDX-License-Identifier: GPL-3.0-or-later
"""What a profile costs: runs with and without one, in turn."""

from __future__ import annotations

import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from gnuradio import gpudsp
from gnuradio.gpudsp import _native

from .flowgraphs import Chains, connected
from .kernels import STEPS, chain_on_device
from .measuring import print_heading, print_row, seconds_of


def _separation(device: str, samples: int) -> Any:
    ends = _native.device_source(8, samples, device), _native.device_sink(8, device)
    return connected(ends[0], gpudsp.separator(device=device), ends[1])


def _profiled(top_block: Any) -> None:
    with gpudsp.profile():
        gpudsp.run(top_block)


def _compare(case: str, samples: int, repeats: int, build: Callable[[], Any]) -> None:
    runs = (_profiled, gpudsp.run)
    seconds: tuple[list[float], list[float]] = ([], [])
    for turn in range(3 * repeats + 1):
        for side in (turn % 2, 1 - turn % 2):
            seconds[side].append(seconds_of(partial(runs[side], build())))
    with_one, without = (statistics.median(own[1:]) for own in seconds)
    print_row(case, samples, with_one, "without", without)


def run(samples: int, repeats: int, devices: list[str]) -> None:
    print_heading("Flowgraph with a profile")
    with tempfile.TemporaryDirectory() as folder:
        chains = Chains(Path(folder), samples)
        for device in devices:
            search = partial(chains.ours, device, convert=False)
            many = samples // 4 if device == "cpu" else 16 * samples
            for case, count, build in (
                ("iq_source to CSV", samples, partial(search, stock_source=False)),
                ("file_source to CSV", samples, partial(search, stock_source=True)),
                ("separator", many // 8, partial(_separation, device, many // 8)),
                ("three kernels", many, partial(chain_on_device, device, many, STEPS)),
            ):
                _compare(f"{device}: {case}", count, repeats, build)
