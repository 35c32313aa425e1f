# SPDX-License-Identifier: GPL-3.0-or-later
"""What `gpudsp pdw` and `gpudsp live` share: the flowgraph from a source to the files."""

from __future__ import annotations

import argparse
import math
import signal
import sys
import time
from collections.abc import Callable
from types import FrameType
from typing import Any

from gnuradio import gr

from .. import flowgraph
from .._native import (
    Error,
    iq_convert,
    iq_source,
    pdw_extractor,
    sample_step,
    separator,
)
from .emitter_table import save_table, table_file
from .flags import add_flags, settings_for
from .messages import progress_bar
from .partial_files import OutputWatch
from .summary import summarise, summarise_emitters

_CARRIER_FFT_SIZE = 1024
CARRIER_HOP = _CARRIER_FFT_SIZE // 4  # the default
# A bin is taken for a carrier only if it stands far above its neighbours. That leaves the
# pulses their level, even those of a fast and regular train.
CARRIER_REMOVAL = {
    "fft_size": _CARRIER_FFT_SIZE,
    "kernel": (127, 47),
    "power": 4,
    "margin": (8, 1 / 8),
    "pad_mode": "steady",
}
_TRANSIENT_PORT = 1
SORTING = ("emitters", "emitter_table", "sort_window", "min_pulses", "max_wait")
_SOURCE_SETTINGS = ("format", "recording", "output", "channel", "swap_iq")


def add_extraction_flags(
    parser: argparse.ArgumentParser, without: tuple[str, ...] = ()
) -> None:
    parser.add_argument(
        "-o",
        "--output",
        dest="outputs",
        action="append",
        metavar="OUT",
        help="where to write the PDWs: CSV, .h5, .npy, .sigmf-meta for annotations, or "
        ".sigmf-data for the pulses' samples. Repeat it for several (default: CSV on "
        "standard output)",
    )
    add_flags(parser, (pdw_extractor,), without=(*_SOURCE_SETTINGS, *without))
    parser.add_argument(
        "--emitter-table",
        metavar="CSV",
        help="sort the pulses into emitters, and save their table",
    )
    parser.add_argument(
        "--remove-carriers",
        action="store_true",
        help="take steady carriers out before looking for pulses. A coherent train with "
        "a PRI under about 170 samples goes with them",
    )


def wants_emitters(given: argparse.Namespace) -> bool:
    return any(getattr(given, name, None) for name in SORTING)


class Extraction:
    """`chain` leads from the source to samples in `format`. `known` wins over flags."""

    def __init__(
        self, given: argparse.Namespace, chain: list[Any], format: str, **known: Any
    ) -> None:
        settings = settings_for(pdw_extractor, given)
        self.outputs = given.outputs or ["-"]
        settings.update(dict.fromkeys(_SOURCE_SETTINGS), **known)
        settings.update(format=format, output=self.outputs)
        self.table = table_file(given, self.outputs)
        settings["emitters"] = wants_emitters(given)
        self.settings, port = settings, 0
        converter = None
        if given.remove_carriers:
            if format != "cf32" or not isinstance(chain[0], iq_source):
                chain.append(converter := iq_convert(format, device=given.device))
            chain.append(separator(device=given.device, **CARRIER_REMOVAL))
            settings["format"], port = "cf32", _TRANSIENT_PORT
            # The filter hides the converter's steps, which bound the detector's floor.
            step = sample_step(format)
            if step and given.min_floor is None:
                settings["min_floor"] = 10 * math.log10(step**2 / 2)
        self.extractor = pdw_extractor(**settings)
        # Ends any stream ahead of every block that holds samples.
        self.finish = (converter or self.extractor).finish
        self.top_block = gr.top_block("gpudsp")
        if len(chain) > 1:
            self.top_block.connect(*chain)
        self.top_block.connect((chain[-1], port), self.extractor)
        self.interrupted_by = 0
        self.began = time.perf_counter()

    def run(
        self,
        samples: int | None,
        finish: Callable[[], None],
        poll: Callable[[], None] = lambda: None,
    ) -> None:
        """A signal calls `finish`, so that pulses in flight arrive. A second kills."""

        def interrupt(number: int, _frame: FrameType | None) -> None:
            signal.signal(number, signal.SIG_DFL)
            self.interrupted_by = number
            finish()

        signal.signal(signal.SIGINT, interrupt)
        signal.signal(signal.SIGTERM, interrupt)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            signal.signal(signal.SIGHUP, interrupt)
        rows_share_terminal = "-" in self.outputs and sys.stdout.isatty()
        with_bar = sys.stderr.isatty() and not rows_share_terminal
        watch = OutputWatch(self.outputs)
        try:
            with progress_bar(samples, shown=with_bar) as bar:

                def look() -> None:
                    pulses = self.extractor.count()
                    bar.set_postfix_str(f"{pulses:,} pulses", refresh=False)
                    bar.update(self.extractor.statistics().samples - bar.n)
                    poll()

                flowgraph.run(self.top_block, poll=look)
        except Error:
            watch.set_aside()
            raise

    def summarise(self) -> None:
        summarise(self.extractor, self.settings, time.perf_counter() - self.began)
        if self.settings["emitters"]:
            emitters = self.extractor.emitters()
            summarise_emitters(emitters, self.extractor.count())
            if self.table is not None:
                save_table(self.table, emitters)
