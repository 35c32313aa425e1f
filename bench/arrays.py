# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp.arrays.pdws beside the CuPy peer, from samples to PDWs on the host."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from functools import partial
from typing import Any

import cupy as cp
import cupyx
import numpy as np
from gnuradio import gpudsp

from . import cupy_peer
from .measuring import median_of, print_heading, print_row, seconds_of
from .workloads import DENSE, LONG, RATE, SETTINGS, SMALL, SPARSE, Workload


def gpu_seconds(work: Callable[[], object], repeats: int) -> float:
    def whole() -> None:
        work()
        cp.cuda.runtime.deviceSynchronize()

    return median_of(repeats, partial(seconds_of, whole))


def link_bytes_per_second(repeats: int) -> float:
    pinned = cupyx.zeros_pinned(1 << 30, np.uint8)
    target = cp.empty(pinned.shape, cp.uint8)
    return float(pinned.nbytes / gpu_seconds(partial(target.set, pinned), repeats))


def _pdws(samples: Any, **changes: Any) -> Any:
    return gpudsp.arrays.pdws(samples, RATE, **{**SETTINGS, "device": "cuda", **changes})


def _check_agreement(samples: Any) -> None:
    ours = _pdws(samples)
    start, width, amplitude, cycles = cupy_peer.fitted_sizes(cp.asarray(samples))
    if not (
        np.array_equal(ours["start_sample"], start)
        and np.array_equal(ours["width_samples"], width)
        and np.allclose(ours["amplitude"], amplitude, rtol=1e-4)
        and np.allclose(ours["frequency_hz"] / RATE, cycles, atol=1e-4)
    ):
        raise gpudsp.Error("gpudsp and the peer disagree, so their times mean nothing")


def _best_peer(samples: Any, repeats: int) -> tuple[str, float]:
    seconds, name = min(
        (gpu_seconds(partial(design, samples), repeats), design.__name__)
        for design in cupy_peer.DESIGNS
    )
    return f"CuPy {name}", seconds


def _run_chirps(workload: Workload, count: int, repeats: int) -> None:
    """They need the FFT, which clean tones do not."""
    samples = dataclasses.replace(workload, sweep=0.2).generate(cp, count)
    ours = gpu_seconds(partial(_pdws, samples), repeats)
    print_row("  chirps, on the device", count, ours, *_best_peer(samples, repeats))


def _run_workload(workload: Workload, count: int, repeats: int, link: float) -> None:
    on_device = workload.generate(cp, count)
    pinned = on_device.get(out=cupyx.empty_like_pinned(on_device))
    places = {"on the device": on_device, "pinned": pinned, "NumPy array": pinned.copy()}
    for place, samples in places.items():
        _check_agreement(samples)
        ours = gpu_seconds(partial(_pdws, samples), repeats)
        design, theirs = _best_peer(samples, repeats)
        print_row(f"{workload.name}, {place}", count, ours, design, theirs)
        if samples is pinned:
            print_row("", count, ours, "the link alone", pinned.nbytes / link)
        if samples is on_device:
            automatic = gpu_seconds(partial(_pdws, samples, threshold="auto"), repeats)
            print_row("  automatic threshold", count, automatic, "the fixed one", ours)
            inside = gpu_seconds(partial(_pdws, samples, intrapulse=True), repeats)
            print_row("  intrapulse", count, inside, design, theirs)
            _run_chirps(workload, count, repeats)


def run(samples: int, repeats: int, link: float) -> None:
    print_heading("Array function")
    for workload in (SMALL, SPARSE, DENSE, LONG):
        _run_workload(workload, workload.fixed_samples or samples, repeats, link)
        cp.get_default_memory_pool().free_all_blocks()
