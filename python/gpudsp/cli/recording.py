# SPDX-License-Identifier: GPL-3.0-or-later
"""One recording of `gpudsp pdw`, as the flags describe it."""

from __future__ import annotations

import argparse
from typing import Any

from .._native import ParameterError, iq_source
from .extraction import Extraction
from .flags import errors_naming_flags, settings_for
from .messages import say


def open_recording(given: argparse.Namespace, **known: Any) -> Any:
    source = iq_source(given.file, **{**settings_for(iq_source, given), **known})
    if source.sample_rate() is None:
        raise ParameterError(
            "the recording does not hold its sample rate; give it, as in --rate 10e6"
        )
    return source


def extraction_from(source: Any, given: argparse.Namespace, **known: Any) -> Extraction:
    tuning = {"sample_rate": source.sample_rate(), "center": source.center()}
    return Extraction(given, [source], source.format(), **tuning, **known)


def search_recording(given: argparse.Namespace) -> int:
    """Returns the signal that interrupted it, or 0."""
    with errors_naming_flags(given):
        source = open_recording(given)
        job = extraction_from(source, given)
    say_what_was_read(source, given)
    early_warnings = source.warnings()
    warn(early_warnings)
    job.run(source.length(), source.finish)
    warn(source.warnings()[len(early_warnings) :])
    if job.interrupted_by:
        length = "" if source.length() is None else f" of {source.length()}"
        say(f"interrupted after {job.extractor.statistics().samples}{length} samples")
    job.summarise()
    return job.interrupted_by


def say_what_was_read(source: Any, given: argparse.Namespace) -> None:
    facts = []
    if given.sample_rate is None:
        facts.append(f"rate {source.sample_rate():.12g} Hz")
    if given.center is None and source.center() is not None:
        facts.append(f"centre {source.center():.12g} Hz")
    if given.start_time is None and source.start_time() is not None:
        facts.append(f"start {source.start_time()}")
    if facts:
        say(f"the recording gives {', '.join(facts)}")


def warn(warnings: list[str]) -> None:
    for warning in warnings:
        say(f"warning: {warning}")
