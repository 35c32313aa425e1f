# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp separate: the steady and the transient part of a recording."""

from __future__ import annotations

import argparse
import sys
import time
from typing import Any

from .._native import FileSeparation
from .endings import unwind_on_signals
from .flags import add_flags, errors_naming_flags, settings_for
from .messages import progress_bar, say
from .profiled import add_profile_flags

_PARTS = {
    "harmonic": "the steady part: tones and carriers",
    "percussive": "the transient part: beats and pulses",
    "residual": "what a --margin above 1 leaves to neither",
}


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "separate",
        help="split a recording into steady and transient parts",
        description="Split a recording into steady and transient parts. Name a file for "
        "one part or more: .wav, .flac or .ogg, or for IQ .cf32 or another IQ format.",
    )
    parser.add_argument("file", metavar="FILE", help="WAV, FLAC, Ogg, SigMF or raw IQ")
    for part, meaning in _PARTS.items():
        parser.add_argument(f"--{part}", default="", metavar="OUT", help=meaning)
    parser.add_argument(
        "--plot",
        nargs="?",
        const="",
        metavar="PNG",
        help="draw the spectrograms of the input and its parts. Without a name they go "
        "to a window, or to FILE-separation.png in this folder if there is no display",
    )
    add_flags(parser, (FileSeparation,), without=())
    add_profile_flags(parser)
    parser.set_defaults(run=run)


def run(given: argparse.Namespace) -> int:
    unwind_on_signals()
    outputs = [getattr(given, part) for part in _PARTS]
    if given.plot is None:
        _separate(given, outputs)
        return 0

    from .separate_plot import SeparationPlot  # which waits for Matplotlib to load

    plot = SeparationPlot(given, outputs)
    if any(outputs):
        _separate(given, outputs)
    with errors_naming_flags(given):
        plot.run()
    return 0


def _separate(given: argparse.Namespace, outputs: list[str]) -> None:
    began = time.perf_counter()
    with errors_naming_flags(given):
        job = FileSeparation(given.file, outputs, **settings_for(FileSeparation, given))
    for warning in job.warnings():
        say(f"warning: {warning}")
    with progress_bar(job.length(), shown=sys.stderr.isatty()) as bar:
        samples = job.run(lambda done: bar.update(done - bar.n))
    seconds = time.perf_counter() - began
    channels = "" if job.channels() == 1 else f"{job.channels()} channels of "
    say(f"separated {channels}{samples} samples; took {seconds:.2f} s on {job.device()}")
