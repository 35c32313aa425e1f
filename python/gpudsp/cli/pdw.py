# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp pdw: PDWs from recordings."""

from __future__ import annotations

import argparse
from typing import Any

from .._native import Error, ParameterError, chosen_device, iq_source, pdw_extractor
from .archive import Archive
from .endings import unwind_on_signals
from .extraction import add_extraction_flags
from .flags import add_flags, errors_naming_flags, settings_for
from .profiled import add_profile_flags
from .recording import search_recording


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "pdw",
        help="find and measure the pulses in recordings",
        description="Find and measure the pulses in recordings. --rate and --format are "
        "needed unless a header or a name gives them, and flags win over both. In an "
        "output, {name} and {folder} stand for each recording's own. Without them, "
        "several recordings share one CSV table, whose first column is 'file'.",
    )
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="SigMF, WAV, bladeRF CSV or raw IQ, or - for raw IQ on standard input",
    )
    shared = ("sample_rate", "center", "device")
    add_flags(parser, (iq_source,), without=("repeat", "convert", *shared))
    add_extraction_flags(parser)
    parser.add_argument(
        "--cluster",
        metavar="ADDRESS",
        help="hand the work to Dask: 'local' for a worker on each GPU of this machine, "
        "or a scheduler's address",
    )
    parser.add_argument(
        "--workers",
        metavar="N",
        help="of a local cluster (default: one for each GPU, or for each four cores)",
    )
    parser.add_argument(
        "--slice",
        metavar="SAMPLES",
        help="how much of a recording a worker gets at a time (default: 2^28)",
    )
    add_profile_flags(parser)
    parser.set_defaults(run=run)


def run(given: argparse.Namespace) -> int:
    if given.cluster is None and (given.workers or given.slice):
        raise ParameterError(
            "--workers and --slice are for a cluster; give --cluster too"
        )
    if len(given.files) > 1 or given.cluster is not None:
        unwind_on_signals()
        with errors_naming_flags(given):  # once, and not for each file
            for block in (iq_source, pdw_extractor):
                block._check(settings_for(block, given))
            if given.cluster is None:
                chosen_device(given.device or "auto")
    with Archive(given) as archive:
        if given.cluster is not None:
            _cluster_module().search_on_cluster(given, archive)
            return archive.conclude()
        for own in archive.recordings:
            archive.announce(own)
            interrupted_by = 0
            with archive.going_on_after_errors(own):
                interrupted_by = search_recording(own)
            if own.file not in archive.failed:
                archive.add(own)
            if interrupted_by:
                return 128 + interrupted_by
            unwind_on_signals()  # the search has left handlers of its own
        return archive.conclude()


def _cluster_module() -> Any:
    """Dask is optional, and slow to load."""
    try:
        from . import cluster
    except ImportError as error:
        raise Error(
            f"--cluster needs Dask: {error}; install python3-distributed, or distributed "
            "from conda-forge or PyPI"
        ) from error
    return cluster
