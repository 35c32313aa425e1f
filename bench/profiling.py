# SPDX-License-Identifier: GPL-3.0-or-later
"""What a profile costs: runs with and without one, in turn."""

from __future__ import annotations

import math
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from gnuradio import gpudsp
from gnuradio.gpudsp import _native

from .flowgraphs import Chains, connected
from .kernels import STEPS, chain_on_device
from .measuring import seconds_of


def _separation(device: str, samples: int) -> Any:
    ends = _native.device_source(8, samples, device), _native.device_sink(8, device)
    return connected(ends[0], gpudsp.separator(device=device), ends[1])


def _profiled(top_block: Any) -> None:
    with gpudsp.profile():
        gpudsp.run(top_block)


def _compare(case: str, seconds: float, build: Callable[[], Any]) -> None:
    """The cost is smaller than the scatter of single runs, so it takes many pairs."""
    runs = (_profiled, gpudsp.run)
    pairs: list[dict[int, float]] = []
    end = time.monotonic() + seconds
    while len(pairs) < 5 or time.monotonic() < end:
        order = (0, 1) if len(pairs) % 2 else (1, 0)
        pairs.append({side: seconds_of(partial(runs[side], build())) for side in order})
    costs = [100 * (pair[0] / pair[1] - 1) for pair in pairs[1:]]
    low, cost, high = statistics.quantiles(costs)
    error = 0.93 * (high - low) / math.sqrt(len(costs))  # of a median, by the quartiles
    without = statistics.median(pair[1] for pair in pairs[1:])
    print(
        f"{case:42}{without * 1e3:10.1f}{len(costs):7}{cost:+9.1f}{error:7.1f}",
        flush=True,
    )


def run(samples: int, repeats: int, devices: list[str]) -> None:
    print(
        f"\n{'The cost of a profile':42}{'ms':>10}{'pairs':>7}{'cost %':>9}{'error':>7}"
    )
    with tempfile.TemporaryDirectory() as folder:
        chains = Chains(Path(folder), samples)
        for device in devices:
            search = partial(chains.ours, device, convert=False)
            many = samples // 4 if device == "cpu" else 16 * samples
            for case, build in (
                ("iq_source to CSV", partial(search, stock_source=False)),
                ("file_source to CSV", partial(search, stock_source=True)),
                ("separator", partial(_separation, device, many // 8)),
                ("three kernels", partial(chain_on_device, device, many, STEPS)),
            ):
                _compare(f"{device}: {case}", 2 * repeats, build)
