# SPDX-License-Identifier: GPL-3.0-or-later
"""The gpudsp command."""

from __future__ import annotations

import argparse
import errno
import re
import signal
import sys
from collections.abc import Sequence

from gnuradio import gr

from .._native import Error, ParameterError
from . import bench, devices, kernel, live, pdw, report, separate, synth
from .messages import say
from .profiled import run_profiled


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="gpudsp",
        description="Pulse descriptor words (PDWs) from raw IQ, and a signal's steady "
        "and transient parts.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (pdw, live, report, separate, synth, kernel, devices, bench):
        command.add_to(commands)
    given = parser.parse_args(
        _with_negatives_joined(sys.argv[1:] if arguments is None else arguments)
    )

    # GNU Radio logs to standard output, where the PDWs go. The commands say it all.
    gr.logging().set_default_level(gr.log_levels.off)
    try:
        return run_profiled(given)
    except Error as error:
        if isinstance(error, OSError) and error.errno == errno.EPIPE:
            return 128 + signal.SIGPIPE  # quietly, as any command does before `head`
        say(f"error: {error}")
        return 2 if isinstance(error, ParameterError) else 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


def _with_negatives_joined(arguments: Sequence[str]) -> list[str]:
    """argparse would take the -20dBFS in `--threshold -20dBFS` for a flag."""
    joined: list[str] = []
    for argument in arguments:
        if (
            joined
            and re.fullmatch(r"--[\w-]+", joined[-1])
            and re.match(r"-\.?\d", argument)
        ):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined
