# SPDX-License-Identifier: GPL-3.0-or-later
"""`gpudsp pdw --cluster`: hands out slices, and merges their PDWs in order."""

from __future__ import annotations

import argparse
import os
import sys
import time
from collections import deque
from pathlib import Path
from typing import Any

from .._native import ParameterError, PdwMerger, parse_number
from .archive import Archive
from .cluster_task import SliceTask, search_slice
from .cluster_workers import Workers, workers_for
from .emitter_table import save_table, table_file
from .extraction import CARRIER_HOP, SORTING, wants_emitters
from .flags import errors_naming_flags, whole_number_of
from .messages import progress_bar
from .partial_files import OutputWatch
from .recording import open_recording, say_what_was_read, warn
from .summary import summarise_emitters, summarise_merged

_USUAL_SLICE = 1 << 28
_LEAST_SLICE = 1 << 20


class SlicedRecording:
    def __init__(self, given: argparse.Namespace, slice_samples: int) -> None:
        self.given = given
        self.began = time.perf_counter()
        with errors_naming_flags(given):
            self.source = open_recording(given, device="cpu")
            self.table = table_file(given, given.outputs)
            # Under hysteresis a pulse can stay open for ever, and max_width hides it.
            is_sliced = not (given.hysteresis and given.max_width)
            self.merger = PdwMerger(
                self.source,
                given.outputs,
                wants_emitters(given),
                slice_samples if is_sliced else None,
                CARRIER_HOP if given.remove_carriers else 1,
                {
                    name: getattr(given, name)
                    for name in ("start_time", "sort_window", "min_pulses")
                },
            )
        self.watch = OutputWatch(given.outputs)
        self.next_slice = self.merger.slice_from(0)
        self.sent: deque[tuple[Any, Any]] = deque()
        self.warnings = dict.fromkeys(self.source.warnings())

    def send(self, workers: Workers) -> None:
        own, length = self.next_slice, self.source.length()
        samples = own.count or (length and length - own.first)
        given = argparse.Namespace(**vars(self.given))
        vars(given).update(dict.fromkeys(("run", "files", "start_time", *SORTING)))
        given.file, given.outputs = os.path.abspath(given.file), [""]
        given.offset = round(parse_number(given.offset or "0")) + own.first
        given.count = given.count if samples is None else samples
        task = SliceTask(given, workers.devices, own.frames_before, samples)
        self.sent.append((own, workers.submit(search_slice, task)))
        self.next_slice = own.own_end and self.merger.slice_from(own.own_end)

    def receive(self, workers: Workers) -> int:
        """Merges the oldest slice that was sent, and returns the samples it adds."""
        own, future = self.sent.popleft()
        result = workers.result_of(future)
        self.warnings.update(dict.fromkeys(result.warnings))
        if (longer := self.merger.add(own, result.pdws)) is not None:
            self.sent.clear()
            self.next_slice = longer
            return 0
        if own.own_end is None:
            self.merger.finish(own.first + result.samples)
        return int((own.own_end or own.first + result.samples) - own.own_first)

    def abandon(self) -> None:
        self.sent.clear()
        self.next_slice = None
        try:
            self.merger.abandon()
        finally:
            self.watch.set_aside()

    def summarise(self) -> None:
        say_what_was_read(self.source, self.given)
        warn(list(self.warnings))
        seen = self.merger.statistics()
        summarise_merged(
            seen, self.source.sample_rate(), time.perf_counter() - self.began
        )
        if wants_emitters(self.given):
            emitters = self.merger.emitters()
            summarise_emitters(emitters, seen.pulses)
            if self.table is not None:
                save_table(self.table, emitters)


def search_on_cluster(given: argparse.Namespace, archive: Archive) -> None:
    if "-" in given.files:
        raise ParameterError("a cluster cannot read standard input; name a file")
    if any(Path(path).suffix.lower() == ".sigmf-data" for path in given.outputs or ()):
        raise ParameterError(
            "workers send back only PDWs, and not the samples for a .sigmf-data; leave "
            "that output out, or --cluster"
        )
    slice_samples = whole_number_of(given, "slice", _LEAST_SLICE, 10**15) or _USUAL_SLICE
    waiting = deque(archive.recordings)
    begun: deque[SlicedRecording] = deque()

    def send_more(workers: Workers) -> None:
        # Enough to keep the workers busy, and no more: the results wait in their memory.
        while (
            sum(len(own.sent) for own in begun) <= 2 * workers.count()
            or not begun[0].sent
        ):
            if ready := next((own for own in begun if own.next_slice), None):
                ready.send(workers)
            elif waiting:
                with archive.going_on_after_errors(flags := waiting.popleft()):
                    begun.append(SlicedRecording(flags, slice_samples))
            else:
                return

    with (
        workers_for(given) as workers,
        progress_bar(None, shown=sys.stderr.isatty()) as bar,
    ):
        send_more(workers)
        while begun:
            oldest = begun[0]
            with archive.going_on_after_errors(oldest.given):
                try:
                    while oldest.sent:
                        bar.update(oldest.receive(workers))
                        if oldest.next_slice or oldest.sent:
                            send_more(workers)
                except BaseException:
                    oldest.abandon()
                    raise
                bar.clear()
                archive.announce(oldest.given)
                oldest.summarise()
            if oldest.given.file not in archive.failed:
                archive.add(oldest.given)
            begun.popleft()
            send_more(workers)
