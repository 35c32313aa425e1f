# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp pdw: PDWs from a recording."""

from __future__ import annotations

import argparse
import math
import signal
import sys
import time
from pathlib import Path
from types import FrameType
from typing import Any

from gnuradio import gr

from .. import flowgraph
from .._native import (
    Error,
    ParameterError,
    iq_convert,
    iq_source,
    parse_number,
    pdw_sink,
    pulse_detector,
    pulse_fft,
    sample_step,
    separator,
)
from .flags import add_flags, errors_naming_flags, settings_for
from .messages import progress_bar, say

# A bin is taken for a carrier only if it stands far above its neighbours. That leaves the
# pulses their level, even those of a fast and regular train.
CARRIER_REMOVAL = {
    "fft_size": 1024,
    "kernel": (127, 47),
    "power": 4,
    "margin": (8, 1 / 8),
    "pad_mode": "steady",
}
_TRANSIENT_PORT = 1


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "pdw",
        help="find and measure the pulses in a recording",
        description="Find and measure the pulses in a raw IQ recording. --rate is "
        "needed, and so is --format unless the file's extension names it.",
    )
    parser.add_argument("file", metavar="FILE", help="a raw IQ recording")
    parser.add_argument(
        "-o",
        "--output",
        default="-",
        metavar="OUT.csv",
        help="where to write the PDWs (default: standard output)",
    )
    add_flags(
        parser,
        (pulse_fft, pulse_detector, iq_source),
        without=("repeat", "spectrum_size", "window"),
    )
    parser.add_argument(
        "--remove-carriers",
        action="store_true",
        help="take steady carriers out before looking for pulses. A coherent train with "
        "a PRI under about 170 samples goes with them",
    )
    parser.set_defaults(run=run)


class Extraction:
    """The command's flowgraph."""

    def __init__(self, given: argparse.Namespace) -> None:
        self.source = iq_source(given.file, **settings_for(iq_source, given))
        if given.sample_rate is None:
            raise ParameterError(
                "a raw file does not hold its sample rate; give it, as in --rate 10e6"
            )
        self.top_block = gr.top_block("gpudsp pdw")
        samples, detection = self.source, settings_for(pulse_detector, given)
        detection["format"] = self.source.format()
        if given.remove_carriers:
            samples, detection["format"] = self._without_carriers(given.device), "cf32"
            # The filter hides the converter's steps, which bound the detector's floor.
            step = sample_step(self.source.format())
            if step and given.min_floor is None:
                detection["min_floor"] = 10 * math.log10(step**2 / 2)
        self.detector = pulse_detector(**detection)
        fft = pulse_fft(**settings_for(pulse_fft, given))
        # Last, so that a mistake in any other flag leaves no file behind.
        self.sink = pdw_sink(given.output)
        self.top_block.connect(samples, self.detector)
        self.top_block.connect(self.detector, fft, self.sink)
        self.top_block.connect((self.detector, 1), (fft, 1))
        self.interrupted_by = 0

    def _without_carriers(self, device: str | None) -> tuple[Any, int]:
        chain = [self.source, separator(device=device, **CARRIER_REMOVAL)]
        if self.source.format() != "cf32":
            chain.insert(1, iq_convert(self.source.format(), device=device))
        self.top_block.connect(*chain)
        return chain[-1], _TRANSIENT_PORT

    def interrupt(self, number: int, _frame: FrameType | None) -> None:
        """Ends the stream, so that pulses in flight arrive. A second signal kills."""
        signal.signal(number, signal.SIG_DFL)
        self.interrupted_by = number
        self.source.finish()

    def run(self, *, with_bar: bool) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self.interrupt)
        with progress_bar(self.source.length(), shown=with_bar) as bar:

            def show_progress() -> None:
                bar.set_postfix_str(f"{self.sink.count():,} pulses", refresh=False)
                bar.update(self.detector.statistics().samples - bar.n)

            flowgraph.run(self.top_block, poll=show_progress)


def run(given: argparse.Namespace) -> int:
    with errors_naming_flags(given):
        job = Extraction(given)
    if trailing := job.source.trailing_bytes():
        say(
            f"warning: the file ends with a partial sample of {trailing} byte(s), which "
            "is left out; check --format"
        )
    rows_share_terminal = given.output == "-" and sys.stdout.isatty()
    began = time.perf_counter()
    try:
        job.run(with_bar=sys.stderr.isatty() and not rows_share_terminal)
    except Error:
        _set_aside(given.output, job.sink.count())
        raise
    _summarise(job, parse_number(given.sample_rate), time.perf_counter() - began)
    return 128 + job.interrupted_by if job.interrupted_by else 0


def _set_aside(output: str, rows: int) -> None:
    """Renames a file that a failure left incomplete, so that it cannot pass for whole."""
    path = Path(output)
    if output == "-" or not path.is_file() or path.is_symlink():
        return
    try:
        path = path.replace(f"{output}.partial")
    except OSError as error:
        say(f"cannot rename '{path}': {error.strerror}")
    say(f"'{path}' is incomplete: it holds the first {rows} PDWs")


def _level(dbfs: float) -> str:
    return "unknown" if math.isnan(dbfs) else f"{dbfs:.1f} dBFS"


def _summarise(job: Extraction, rate: float, seconds: float) -> None:
    seen, pulses = job.detector.statistics(), job.sink.count()
    if job.interrupted_by:
        say(f"interrupted after {seen.samples} of {job.source.length()} samples")
    say(
        f"{pulses} pulse{'' if pulses == 1 else 's'} in {seen.samples} samples "
        f"({seen.samples / rate:.6g} s); took {seconds:.2f} s on {job.detector.device()}"
    )
    if seen.samples == 0:
        return
    say(
        f"noise floor {_level(seen.floor_dbfs)}, "
        f"threshold {_level(seen.threshold_dbfs)}, "
        f"strongest level {_level(seen.strongest_dbfs)}"
    )
    if seen.too_short:
        say(f"rejected {seen.too_short} shorter than --min-width")
    if seen.too_long:
        say(f"rejected {seen.too_long} longer than --max-width")
    if pulses == 0 and seen.too_long:
        say("no pulses found; raise --max-width or --threshold")
    elif pulses == 0:
        say("no pulses found; check --format, or lower --threshold or --min-width")
