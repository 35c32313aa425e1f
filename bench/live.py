# SPDX-License-Identifier: GPL-3.0-or-later
"""How long PDWs take to leave a paced flowgraph, and what an idle one costs."""

from __future__ import annotations

import os
import threading
import time
from typing import Any

import numpy as np
from gnuradio import blocks, gpudsp, gr

from .flowgraphs import connected
from .workloads import FULL_SCALE, THRESHOLD, Workload

_RATES = (250e3, 20e6, 200e6)
_SECONDS = 8
_BUFFERS_A_SECOND = 1000
_FRAME = 8192


class PipeReader(threading.Thread):
    """Notes when each row of CSV comes out of a pipe."""

    def __init__(self) -> None:
        super().__init__()
        self.reading, self.writing = os.pipe()
        self.pieces: list[tuple[float, bytes]] = []

    def run(self) -> None:
        while piece := os.read(self.reading, 1 << 20):
            self.pieces.append((time.monotonic(), piece))
        os.close(self.reading)

    def rows(self) -> tuple[Any, Any]:
        """The time of each, and the sample after its pulse."""
        times = [at for at, piece in self.pieces for _ in range(piece.count(b"\n"))]
        lines = b"".join(piece for _, piece in self.pieces).splitlines()
        ends = [sum(map(int, line.split(b",")[:2])) for line in lines[1:]]
        return np.array(times[1:]), np.array(ends)


def _samples_needed(ends: Any, threshold: float | None) -> Any:
    """As docs/detection.md has it."""
    if threshold is None:
        return (ends // _FRAME + 3) * _FRAME
    return np.maximum(ends + 257, 2 * _FRAME)


def _delays(device: str, rate: float, threshold: float | None) -> tuple[Any, float]:
    """A pulse for each buffer of complex floats. Returns the cores used as well."""
    buffer, count = round(rate / _BUFFERS_A_SECOND), round(rate * _SECONDS)
    parts = Workload("live", buffer + 1, (20, 100)).generate(np, 20 * (buffer + 1))
    floats = (parts / np.float32(FULL_SCALE)).tobytes()
    source = gpudsp._native.paced_source(
        floats, gr.sizeof_gr_complex, rate, buffer, count
    )
    reader = PipeReader()
    reader.start()
    output = f"/dev/fd/{reader.writing}"
    extractor = gpudsp.pdw_extractor(
        rate, threshold=threshold, output=output, device=device
    )
    os.close(reader.writing)
    used = time.process_time()
    gpudsp.run(connected(source, extractor))
    used = time.process_time() - used
    del extractor  # which closes the pipe
    reader.join()
    times, ends = reader.rows()
    needed = _samples_needed(ends, threshold)
    due = source.began() + -(-needed // buffer) * buffer / rate
    return (times - due)[needed <= count], used / _SECONDS


def _idle_cores(device: str) -> float:
    reading, writing = os.pipe()
    source = blocks.file_descriptor_source(gr.sizeof_gr_complex, reading)
    top_block = connected(source, gpudsp.pdw_extractor(1e6, device=device))
    top_block.start()
    os.write(writing, bytes(1 << 20))
    time.sleep(1)
    used = time.process_time()
    time.sleep(2)
    used = time.process_time() - used
    os.close(writing)
    top_block.wait()
    return used / 2


def run(devices: list[str]) -> None:
    headings = "".join(f"{name:>9}" for name in ("median", "99%", "most"))
    print(f"\n{'Delay of a PDW, ms':34}{'PDWs':>8}{headings}{'cores':>8}")
    for device in devices:
        for threshold in (None, THRESHOLD):
            for rate in _RATES:
                delays, cores = _delays(device, rate, threshold)
                case = f"{device}: {rate / 1e6:g} MS/s, threshold {threshold or 'auto'}"
                figures = np.percentile(delays, [50, 99, 100]) * 1e3
                columns = "".join(f"{figure:9.2f}" for figure in figures)
                print(f"{case:34}{len(delays):8}{columns}{cores:8.2f}", flush=True)
        print(f"{device + ': idle':69}{_idle_cores(device):8.3f}", flush=True)
