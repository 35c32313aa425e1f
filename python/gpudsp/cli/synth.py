# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp synth: a simulated scene of several emitters, and its true PDWs."""

from __future__ import annotations

import argparse
import sys
from typing import Any

from .._native import ParameterError, pulse_source, write_scene
from .endings import unwind_on_signals
from .flags import add_flags, errors_naming_flags, settings_for
from .messages import progress_bar, say
from .profiled import add_profile_flags


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "synth",
        help="simulate a scene of several emitters",
        description="Simulate a scene of several emitters. Name a file for its samples, "
        "for its true PDWs, or for both.",
    )
    parser.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="for the samples: .sigmf-data, .wav, or .sc16q11 or another raw format",
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="the same as FILE")
    parser.add_argument(
        "--truth",
        action="append",
        default=[],
        metavar="OUT",
        help="for the true PDWs: CSV, .h5, .npy, or the .sigmf-meta of FILE",
    )
    add_flags(parser, (pulse_source,), without=())
    add_profile_flags(parser)
    parser.set_defaults(run=run)


def run(given: argparse.Namespace) -> int:
    if given.file and given.output:
        raise ParameterError("FILE and -o both name the recording; for PDWs give --truth")
    recording = given.file or given.output or ""
    if not recording and not given.truth:
        raise ParameterError("name a file, as in scene.sigmf-data or --truth pdws.csv")
    unwind_on_signals()
    with errors_naming_flags(given), progress_bar(None, shown=sys.stderr.isatty()) as bar:

        def report(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        samples, pulses = write_scene(
            recording, given.truth, settings_for(pulse_source, given), report
        )
    say(f"made {pulses} pulses in {samples} samples")
    return 0
