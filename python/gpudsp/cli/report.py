# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp report: pictures of the pulses in a recording or a PDW file."""

from __future__ import annotations

import argparse
import signal
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from .. import arrays
from .._native import MODULATIONS, ParameterError, iq_source, pdw_dtype, pdw_extractor
from ..pdw_files.columns import Pdws
from . import emitter_table
from .endings import unwind_on_signals
from .extraction import add_extraction_flags
from .flags import add_flags, errors_naming_flags, settings_for
from .messages import say
from .profiled import add_profile_flags

_SORTING = ("sort_window", "min_pulses")


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "report",
        help="draw the pulses and emitters of a recording or a PDW file",
        description="Draw the pulses and emitters of a recording or a PDW file. A "
        "recording takes the flags of gpudsp pdw.",
        conflict_handler="resolve",
    )
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a recording, a PDW file, or - for raw IQ on standard input",
    )
    add_flags(parser, (iq_source,), without=("repeat", "convert"))
    add_extraction_flags(parser, without=("max_wait",))
    parser.add_argument(
        "-o",
        "--output",
        default="report.html",
        metavar="OUT",
        help="the .html or .png file to write (default: report.html)",
    )
    parser.add_argument(
        "--emitters",
        action="store_true",
        help="sort the pulses even if the file names their emitters",
    )
    add_profile_flags(parser)
    parser.set_defaults(run=run, outputs=[""])


def run(given: argparse.Namespace) -> int:
    # Here, so that no other command waits for Matplotlib to load.
    from ..plots.report import EmitterRow, Report
    from ..plots.report_html import render_html
    from ..plots.report_png import render_png
    from .report_input import gather, with_close_up
    from .whole_file import WholeFile

    began, on_ctrl_c = time.perf_counter(), signal.getsignal(signal.SIGINT)
    unwind_on_signals()
    renderers = {".html": render_html, ".png": render_png}
    output = WholeFile(given.output, renderers, [given.file])
    table = emitter_table.table_file(given, [given.output])
    sorting = {name: getattr(given, name) for name in _SORTING}
    resorts = given.emitters or any(sorting.values())
    # A recording's pulses are sorted below too.
    vars(given).update(dict.fromkeys(("emitters", "emitter_table", *_SORTING)))

    with ExitStack() as cleanup, errors_naming_flags(given):
        arrays.emitters(np.zeros(0, pdw_dtype), **sorting)  # checks them before the work
        outputs = [output, table] if table else [output]
        found = gather(given, _detection_flags(given), cleanup, outputs)
        unwind_on_signals()  # detection has left handlers of its own
        signal.signal(signal.SIGINT, on_ctrl_c)
        emitters: list[Any] = []
        if len(found.pdws) and not np.isfinite(found.pdws["toa_s"]).any():
            found.warn("the file has no toa_s, so its emitters cannot be measured")
        else:
            found.pdws, emitters = _with_emitters(found.pdws, resorts, sorting)
        recording = with_close_up(found, given.device)

    headings, *rows = _table(found.pdws, emitters)
    report = Report(
        "standard input" if given.file == "-" else Path(given.file).name,
        found.notes,
        found.pdws,
        recording,
        headings,
        [
            EmitterRow(one.number, one.pulses, row)
            for one, row in zip(emitters, rows, strict=True)
        ],
    )
    output.write(renderers[output.kind](report))
    if table:
        emitter_table.save_table(table, emitters)
    say(f"wrote '{output.path}'; took {time.perf_counter() - began:.2f} s")
    return 128 + found.interrupted_by if found.interrupted_by else 0


def _detection_flags(given: argparse.Namespace) -> list[str]:
    names = {**settings_for(iq_source, given), **settings_for(pdw_extractor, given)}
    return [
        name
        for name in (*names, "remove_carriers")
        if getattr(given, name, None) and name not in ("output", "device")
    ]


def _with_emitters(
    pdws: Pdws, resorts: bool, settings: dict[str, Any]
) -> tuple[Pdws, list[Any]]:
    def sort(words: Pdws) -> tuple[Pdws, list[Any]]:
        if resorts or not words["emitter"].any():
            return arrays.emitters(words, **settings)
        return words, arrays.emitter_summaries(words)

    try:
        return sort(pdws)
    except ParameterError:  # a spreadsheet has put the rows in another order
        order = np.argsort(pdws["toa_s"], kind="stable")
        pdws[order], emitters = sort(pdws[order])
        return pdws, emitters


def _table(pdws: Pdws, emitters: list[Any]) -> list[tuple[str, ...]]:
    """The terminal's, with each emitter's commonest modulation if any is known."""
    rows = [emitter_table.HEADINGS, *map(emitter_table.row_of, emitters)]
    codes = pdws["modulation"]
    known = (codes > 0) & (codes < len(MODULATIONS))
    if not known.any():
        return rows
    pairs = pdws["emitter"][known].astype(np.int64) * len(MODULATIONS) + codes[known]
    pairs, counts = np.unique(pairs, return_counts=True)
    commonest = dict(
        divmod(pair, len(MODULATIONS)) for pair in pairs[counts.argsort()].tolist()
    )
    names = [
        MODULATIONS[commonest.get(one.number, 0)].replace("_", " ") for one in emitters
    ]
    place = rows[0].index("duty")
    return [
        (*row[:place], name, *row[place:])
        for row, name in zip(rows, ["modulation", *names], strict=True)
    ]
