# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp bench: this module's speed beside its peers'."""

from __future__ import annotations

import argparse
import importlib
from typing import Any


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "bench",
        help="time this module beside CuPy, librosa and stock GNU Radio",
        description="Time this module beside its peers. The GPU's rows need CuPy, and "
        "PyTorch for separation.",
    )
    parser.add_argument(
        "--only",
        choices=(
            "arrays",
            "flowgraphs",
            "files",
            "emitters",
            "separation",
            "kernels",
            "profile",
            "live",
            "endurance",
        ),
        help="run one part; the last four run only so",
    )
    parser.add_argument(
        "--samples",
        type=_positive,
        default=1 << 28,
        help="size of the large workloads (default: 2^28)",
    )
    parser.add_argument(
        "--repeats", type=_positive, default=7, help="timed runs a figure (default: 7)"
    )
    parser.set_defaults(run=run)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError("give a whole number above zero")
    return int(text)


def run(given: argparse.Namespace) -> int:
    # Imported late, so that the other commands do not pay for it.
    bench = importlib.import_module("gnuradio.gpudsp.bench")
    bench.run(given.only, given.samples, given.repeats)
    return 0
