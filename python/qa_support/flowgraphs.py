# SPDX-License-Identifier: GPL-3.0-or-later
"""Small pieces of test flowgraphs."""

import contextlib
import csv
import os
import time

import numpy as np
import pmt
from gnuradio import blocks, gpudsp, gr


def stock_source(folder, data, item_bytes=None, repeat=False):
    path = folder / "stock_input"
    data.tofile(path)
    return blocks.file_source(item_bytes or data.itemsize, str(path), repeat)


@contextlib.contextmanager
def live_source(item_bytes):
    """A stock source, and a function that feeds it. Its stream ends with the context."""
    reading, writing = os.pipe()
    with open(writing, "wb", buffering=0) as pipe:
        source = blocks.file_descriptor_source(item_bytes, reading)
        yield source, lambda items: pipe.write(items.tobytes())


class Capture(gr.hier_block2):
    """A stock sink that gives back a NumPy array."""

    def __init__(self, folder, dtype):
        self.item = np.dtype(dtype)
        size = self.item.itemsize
        super().__init__("capture", gr.io_signature(1, 1, size), gr.io_signature(0, 0, 0))
        self.path = folder / f"capture_{id(self)}"
        self.sink = blocks.file_sink(size, str(self.path))
        self.sink.set_unbuffered(True)
        self.connect(self, self.sink)

    def data(self):
        return np.fromfile(self.path, self.item)

    def count(self):
        return self.path.stat().st_size // self.item.itemsize


def tagged_source(samples, tags):
    """`tags` is a list of (sample, key, value). An rx_time is (seconds, fraction)."""

    def tag(offset, key, value):
        if isinstance(value, tuple):
            value = pmt.make_tuple(pmt.from_uint64(value[0]), pmt.from_double(value[1]))
        else:
            value = pmt.to_pmt(value)
        return gr.python_to_tag((offset, pmt.intern(key), value, pmt.intern("radio")))

    return blocks.vector_source_c(samples, False, 1, [tag(*own) for own in tags])


def connected(*chain):
    top_block = gr.top_block()
    top_block.connect(*chain)
    return top_block


def pulse_chain(source, detector, fft, sink):
    top_block = connected(source, detector, fft, sink)
    top_block.connect((detector, 1), (fft, 1))
    return top_block


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.002)


def parse_csv(text):
    rows = list(csv.DictReader(text.splitlines()))
    words = np.zeros(len(rows), gpudsp.pdw_dtype)
    for name in set(words.dtype.names) - {"toa_utc", "modulation", "flags"}:
        empty = "nan" if words.dtype[name].kind == "f" else "0"
        words[name] = [float(row[name] or empty) for row in rows]
    words["modulation"] = [gpudsp.MODULATIONS.index(row["modulation"]) for row in rows]
    words["toa_utc"] = [row["toa_utc"].rstrip("Z") for row in rows]
    words["flags"] = [
        sum(getattr(gpudsp, flag.upper()) for flag in row["flags"].split("|") if flag)
        for row in rows
    ]
    return words
