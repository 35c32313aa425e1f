# SPDX-License-Identifier: GPL-3.0-or-later
"""A sink that keeps the newest PDWs, and never waits for whoever reads them."""

from __future__ import annotations

import mmap
import os
import subprocess
import sys
import threading

import numpy as np
from gnuradio import blocks, gr

from .._native import pdw_dtype
from ..pdw_files.columns import Pdws
from . import ring_writer
from .ring_writer import COUNT_BYTES, MOST_IN_FLIGHT

_ITEM_BYTES: int = pdw_dtype.itemsize


class LatestPdws(gr.hier_block2):  # type: ignore[misc]
    """A block in Python would need the GIL, which a busy or stuck GUI can hold for ever.

    So a stock sink writes to a pipe, and another process empties that into a ring. The
    process ends when the pipe is closed, with this block or with the program.
    """

    def __init__(self, name: str, history: int) -> None:
        super().__init__(
            name, gr.io_signature(1, 1, _ITEM_BYTES), gr.io_signature(0, 0, 0)
        )
        self._history = history
        self._in_flight = MOST_IN_FLIGHT // _ITEM_BYTES + 2
        size = COUNT_BYTES + (history + self._in_flight) * _ITEM_BYTES
        with open(os.memfd_create("gpudsp-pdws"), "r+b") as shared:
            shared.truncate(size)
            memory = mmap.mmap(shared.fileno(), size)
            reading, writing = os.pipe()
            self.connect(self, blocks.file_descriptor_sink(_ITEM_BYTES, writing))
            with open(reading, "rb") as pipe:
                writer = subprocess.Popen(
                    [
                        sys.executable,
                        "-I",
                        "-S",
                        ring_writer.__file__,
                        str(shared.fileno()),
                    ],
                    stdin=pipe,
                    stdout=subprocess.DEVNULL,
                    pass_fds=[shared.fileno()],
                    start_new_session=True,  # Ctrl-C is for the flowgraph
                )
        threading.Thread(target=writer.wait, daemon=True).start()
        self._written = np.frombuffer(memory, np.uint64, 1)
        self._ring = np.frombuffer(memory, np.uint8, offset=COUNT_BYTES).reshape(
            -1, _ITEM_BYTES
        )

    def count(self) -> int:
        """PDWs so far."""
        return int(self._written[0]) // _ITEM_BYTES

    def pdws(self) -> Pdws:
        """A copy of the newest, oldest first."""
        end = self.count()
        first = max(end - self._history, 0)
        copy = self._ring.take(np.arange(first, end) % len(self._ring), axis=0)
        overwritten = self.count() + self._in_flight - len(self._ring) - first
        return copy[max(overwritten, 0) :].reshape(-1).view(pdw_dtype)
