# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp.arrays.emitters on one core, over the true PDWs of simulated scenes."""

from __future__ import annotations

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from gnuradio import gpudsp

from .measuring import median_of, seconds_of

_PULSES_A_SECOND = 400  # of one simulated emitter, roughly


def run(samples: int, repeats: int) -> None:
    pulses = max(samples >> 8, 1000)
    print(f"\n{'Sorting into emitters, one CPU core':42}{'ms':>10}{'M/s':>9}{'found':>8}")
    cases = {f"{count} emitters": _scene(pulses, count) for count in (4, 12, 64)}
    noisy = _scene(2 * pulses, 12, spurious=0.5)
    cases["12 emitters, half of the pulses spurious"] = noisy
    cases["spurious pulses alone"] = noisy[noisy["emitter"] == 0]
    for case, pdws in cases.items():
        work = partial(gpudsp.arrays.emitters, pdws)
        seconds = median_of(repeats, partial(seconds_of, work))
        print(
            f"{case:42}{seconds * 1e3:10.3f}{len(pdws) / seconds / 1e6:9.3f}"
            f"{len(work()[1]):8}",
            flush=True,
        )


def _scene(pulses: int, emitters: int, spurious: float = 0.05) -> Any:
    seconds = pulses * (1 - spurious) / (emitters * _PULSES_A_SECOND)
    settings = {"emitters": emitters, "duration": seconds, "spurious": spurious}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "truth.npy"
        gpudsp._native.write_scene("", [path], settings, lambda _done, _all: None)
        return gpudsp.read_pdws(path)
