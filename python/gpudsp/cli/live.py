# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp live: PDWs from a radio."""

from __future__ import annotations

import argparse
import math
import os
import time
from typing import Any

from gnuradio import gr

from .._native import ParameterError, parse_number
from .extraction import Extraction, add_extraction_flags
from .flags import errors_naming_flags, number_of
from .messages import say
from .profiled import add_profile_flags
from .radio import Radio, add_radio_flags

_LONGEST_SILENCE_SECONDS = 5
_LONGEST_STOP_SECONDS = 1


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "live",
        help="find and measure the pulses that a radio receives",
        description="Find and measure the pulses that a radio receives, until Ctrl-C. "
        "--args and --rate are needed.",
    )
    add_radio_flags(parser)
    end = parser.add_mutually_exclusive_group()
    end.add_argument("--duration", metavar="SECONDS", help="end after so long")
    end.add_argument("--count", metavar="SAMPLES", help="end after so many")
    add_extraction_flags(parser)
    add_profile_flags(parser)
    parser.set_defaults(run=run)


class Watchdog:
    """A driver whose radio has gone may neither end its stream nor stop."""

    def __init__(
        self, job: Extraction, wanted_samples: float, longest_wait: float
    ) -> None:
        self.wanted_samples = wanted_samples
        self.job = job
        self.samples = 0
        self.may_be_sorting = longest_wait >= _LONGEST_SILENCE_SECONDS
        self.has_failed = False
        self.has_warned = False
        self.progressed = self.was_running = time.monotonic()

    def look(self) -> None:
        now, extractor = time.monotonic(), self.job.extractor
        seen = extractor.statistics()
        if extractor.is_running():
            self.was_running = now
        elif now - self.was_running > _LONGEST_STOP_SECONDS:
            os._exit(self.conclude())
        if seen.samples > self.samples or self.job.interrupted_by:
            self.samples, self.progressed = seen.samples, now
        elif now - self.progressed < _LONGEST_SILENCE_SECONDS or self.has_failed:
            pass
        elif seen.pulses > extractor.count() and not self.may_be_sorting:
            if not self.has_warned:
                say("warning: an output takes no PDWs, so the radio is losing samples")
            self.has_warned, self.progressed = True, now
        else:
            self.has_failed = True
            self.job.finish()

    def conclude(self) -> int:
        self.job.summarise()
        is_whole = self.job.extractor.statistics().samples >= self.wanted_samples
        if not self.has_failed and (is_whole or self.job.interrupted_by):
            return 0
        silent = f"has sent nothing for {_LONGEST_SILENCE_SECONDS} s"
        say(
            f"error: the radio {silent if self.has_failed else 'has ended its stream'}; "
            "check its connection. Every pulse up to then is written"
        )
        return 1


def run(given: argparse.Namespace) -> int:
    with errors_naming_flags(given):
        duration, count = number_of(given, "duration"), number_of(given, "count")
        for name, value in (("duration", duration), ("count", count)):
            if value is not None and not 0 < value < 1e18:
                raise ParameterError(f"{name} is {value:g}; give a number above 0")
        radio = Radio(given)
        length = count if duration is None else min(duration * radio.rate, 1e18)
        samples = None if length is None else max(round(length), 1)
        job = Extraction(
            given,
            [radio.source, *([] if samples is None else [_head(samples)])],
            "cf32",
            sample_rate=radio.rate,
            center=radio.center,
            start_time=given.start_time or "now",
        )
    longest_wait = (
        float(parse_number(given.max_wait))
        if given.max_wait not in (None, "", "auto")
        else 0
    )
    watchdog = Watchdog(job, 0 if radio.is_file else samples or math.inf, longest_wait)
    job.run(samples, job.finish, watchdog.look)
    return watchdog.conclude()


def _head(samples: int) -> Any:
    from gnuradio import blocks  # here, since it would slow every command's start

    return blocks.head(gr.sizeof_gr_complex, samples)
