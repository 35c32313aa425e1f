# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp.arrays.emitters on one core, over true and detected PDWs of simulated scenes."""

from __future__ import annotations

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from gnuradio import gpudsp, gr

from .measuring import median_of, seconds_of

_PULSES_A_SECOND = 400  # of one simulated emitter, roughly
_RATE = 10e6


def run(samples: int, repeats: int) -> None:
    pulses = max(samples >> 8, 1000)
    print(f"\n{'Sorting into emitters, one CPU core':42}{'ms':>10}{'M/s':>9}{'found':>8}")
    cases = {f"{count} emitters": _scene(pulses, count) for count in (4, 12, 64)}
    noisy = _scene(2 * pulses, 12, spurious=0.5)
    cases["12 emitters, half of the pulses spurious"] = noisy
    cases["spurious pulses alone"] = noisy[noisy["emitter"] == 0]
    for count in (4, 12, 32):
        cases[f"{count} emitters, through the detector"] = _detected(samples, count)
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


def _detected(samples: int, emitters: int) -> Any:
    """Pulses that collide make odd PDWs, which cost the sorter most of its time."""
    with tempfile.TemporaryDirectory() as folder:
        path, top_block = Path(folder) / "found.npy", gr.top_block()
        source = gpudsp.pulse_source(emitters=emitters, duration=samples / _RATE)
        top_block.connect(source, gpudsp.pdw_extractor(_RATE, output=path))
        gpudsp.run(top_block)
        return gpudsp.read_pdws(path)
