# SPDX-License-Identifier: GPL-3.0-or-later
"""Flowgraphs from a cached file of the sparse workload to CSV, with default buffers."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from gnuradio import blocks, gpudsp, gr

from .measuring import median_of, print_heading, print_row, seconds_of
from .workloads import FULL_SCALE, RATE, SAMPLE_BYTES, SETTINGS, SPARSE, THRESHOLD


class Chains:
    """Each method builds one flowgraph over the same file."""

    def __init__(self, folder: Path, samples: int) -> None:
        self.recording = folder / "sparse.sc16q11"
        self.output = folder / "sparse.csv"
        SPARSE.generate(np, samples).tofile(self.recording)

    def ours(self, device: str, *, stock_source: bool, convert: bool) -> gr.top_block:
        chain = [
            self._file_source()
            if stock_source
            else gpudsp.iq_source(self.recording, device=device)
        ]
        settings = dict(SETTINGS)
        if convert:
            chain.append(gpudsp.iq_convert(settings.pop("format"), device=device))
        self.output.unlink(missing_ok=True)
        extractor = gpudsp.pdw_extractor(
            RATE, output=self.output, device=device, **settings
        )
        return connected(*chain, extractor)

    def source_alone(self) -> gr.top_block:
        return connected(self._file_source(), blocks.null_sink(SAMPLE_BYTES))

    def stock_threshold(self) -> gr.top_block:
        return connected(
            self._file_source(),
            blocks.interleaved_short_to_complex(True, False, FULL_SCALE),
            blocks.complex_to_mag(),
            blocks.threshold_ff(THRESHOLD, THRESHOLD),
            blocks.null_sink(gr.sizeof_float),
        )

    def _file_source(self) -> Any:
        return blocks.file_source(SAMPLE_BYTES, str(self.recording), False)


def connected(*chain: Any) -> gr.top_block:
    top_block = gr.top_block()
    top_block.connect(*chain)
    return top_block


def flowgraph_seconds(repeats: int, build: Callable[[], gr.top_block]) -> float:
    """From start(), which makes the rings, to the end of the last thread."""
    return median_of(repeats, lambda: seconds_of(partial(gpudsp.run, build())))


def run(samples: int, repeats: int, link: float | None, *, with_gpu: bool) -> None:
    timed = partial(flowgraph_seconds, repeats)
    print_heading("Flowgraph, sparse, file to CSV")
    with tempfile.TemporaryDirectory() as folder:
        chains = Chains(Path(folder), samples)
        stock = "stock threshold chain", timed(chains.stock_threshold)
        cases = [("cpu", False, stock)]
        if with_gpu:
            ceiling = ("the link alone", samples * SAMPLE_BYTES / link) if link else stock
            alone = "file_source to null_sink", timed(chains.source_alone)
            cases += [("cuda", False, ceiling), ("cuda", True, alone)]
        for device, stock_source, rival in cases:
            for convert in (True, False):
                source = "file_source" if stock_source else "iq_source"
                case = f"{device}: {source}, {'iq_convert, ' * convert}detector"
                build = partial(
                    chains.ours, device, stock_source=stock_source, convert=convert
                )
                print_row(case, samples, timed(build), *rival)
