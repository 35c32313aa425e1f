# SPDX-License-Identifier: GPL-3.0-or-later
"""What a worker does with one slice."""

from __future__ import annotations

import argparse
from dataclasses import dataclass
from typing import Any

import numpy as np
from distributed import get_worker
from gnuradio import gr

from .. import flowgraph
from .._native import FileError, latest_pdws
from .flags import errors_naming_flags
from .recording import extraction_from, open_recording

_ALL = 10**15


@dataclass
class SliceTask:
    given: argparse.Namespace
    devices: list[str]
    frames_before: int
    samples: int | None  # that the command itself has found there


@dataclass
class SliceResult:
    pdws: Any  # as bytes
    samples: int
    warnings: list[str]


def search_slice(task: SliceTask) -> SliceResult:
    gr.logging().set_default_level(gr.log_levels.off)
    given = argparse.Namespace(**vars(task.given))
    # A local worker's name is its number, which it keeps if it is restarted.
    given.device = task.devices[int(get_worker().name) if task.devices[1:] else 0]
    with errors_naming_flags(given):
        source = open_recording(given)
        if source.length() != task.samples:
            raise FileError(f"'{given.file}' has changed, or is another file on a worker")
        job = extraction_from(source, given, _frames_before=task.frames_before)
    store = latest_pdws(_ALL)
    job.top_block.connect(job.extractor, store)
    flowgraph.run(job.top_block)
    samples = job.extractor.statistics().samples
    return SliceResult(store.pdws().view(np.uint8), samples, source.warnings())
