# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp.arrays.harmonic on one core, beside librosa."""

from __future__ import annotations

import importlib
import importlib.util
from functools import partial

from gnuradio import gpudsp

from .measuring import median_of, print_heading, print_row, seconds_of
from .workloads import MEDIAN_LENGTHS, separation_signal


def run(samples: int, repeats: int) -> None:
    print_heading("Harmonic part, one CPU core")
    signal = separation_signal(samples)
    for length in MEDIAN_LENGTHS:
        work = partial(gpudsp.arrays.harmonic, signal, kernel_size=length, device="cpu")
        ours = median_of(repeats, partial(seconds_of, work))
        rival, theirs = "librosa (not installed)", float("nan")
        if importlib.util.find_spec("librosa"):
            peer = partial(
                importlib.import_module("librosa").effects.harmonic, kernel_size=length
            )
            peer(signal[: 1 << 14])  # compiles
            rival, theirs = "librosa, one run", seconds_of(partial(peer, signal))
        print_row(f"median {length}", len(signal), ours, rival, theirs)
