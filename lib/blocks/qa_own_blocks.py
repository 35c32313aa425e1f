# SPDX-License-Identifier: GPL-3.0-or-later
"""Python blocks on the ring, and pinned arrays."""

import gc
import importlib.util
import sys
import weakref

import numpy as np
import pytest
from gnuradio import blocks, gpudsp

from qa_support.flowgraphs import (
    Capture,
    connected,
    stock_source,
    tagged_source,
    wait_until,
)
from qa_support.kernels import assert_close
from qa_support.signals import noise, random_scene


@pytest.fixture(autouse=True)
def _cupy_for_a_gpu(request):
    if "cuda" in request.node.name:
        request.getfixturevalue("gpu")
        pytest.importorskip("cupy")


class Own(gpudsp.ring_block):
    def __init__(self, work, device, in_sig=("F",), out_sig=("F",)):
        super().__init__("own", in_sig, out_sig, device)
        self.action = work

    def work(self, input_items, output_items):
        return self.action(self, *input_items, *output_items)


def doubling(block, x, y):
    block.xp.multiply(x, 2, out=y)
    return len(y)


def address_of(array):
    return array.ctypes.data if isinstance(array, np.ndarray) else array.data.ptr


def test_arrays_lie_in_the_ring_and_on_the_blocks_stream(any_device, tmp_path):
    x, written, read = noise(3_000_000), {}, {}

    def first(block, x, y):
        written[block.first] = address_of(y)
        if any_device == "cuda":
            # On any other stream, the next block would not wait for this.
            block.xp.sort(block.xp.random.rand(1 << 24))
        assert type(x).__module__.partition(".")[0] == (
            "cupy" if any_device == "cuda" else "numpy"
        )
        return doubling(block, x, y)

    def second(block, x, y):
        read[block.first] = address_of(x)
        return doubling(block, x, y)

    chain = (
        Own(first, any_device),
        Own(second, any_device),
        gpudsp.kernel("x * 2", device=any_device),
    )
    sink = Capture(tmp_path, "F")
    gpudsp.run(connected(stock_source(tmp_path, x), *chain, sink))
    assert np.array_equal(sink.data(), x * 8)
    assert read[0] == written[0]
    assert (chain[1].transfers().to_device, chain[1].transfers().to_host) == (0, 0)


def test_a_source_and_a_sink_with_vectors(any_device):
    sums = []

    def count_up(block, y):
        if block.first >= 100_000:
            return -1
        count = min(len(y), 777, 100_000 - block.first) if next(turns) % 5 else 0
        y[:count] = block.xp.arange(block.first, block.first + count)[:, None]
        return count

    def add_up(_block, x):
        assert x.shape[1:] == (3,)
        sums.append(int(x[:500].sum()))
        return min(len(x), 500)

    turns, port = iter(range(10**6)), [(np.int64, 3)]
    gpudsp.run(
        connected(
            Own(count_up, any_device, None, port), Own(add_up, any_device, port, None)
        )
    )
    assert sum(sums) == 3 * sum(range(100_000))


def test_tags_pass_through_to_a_detector(any_device, tmp_path):
    samples = random_scene(100_000)
    extractor = gpudsp.pdw_extractor(
        1e6, output=tmp_path / "found.npy", device=any_device
    )
    gpudsp.run(
        connected(
            tagged_source(samples, [(0, "rx_freq", 1e9)]),
            Own(doubling, any_device),
            extractor,
        )
    )
    found, expected = (
        np.load(tmp_path / "found.npy"),
        gpudsp.arrays.pdws(samples * 2, 1e6, device="cpu"),
    )
    assert np.array_equal(found["start_sample"], expected["start_sample"])
    assert set(found["center_hz"]) == {1e9}


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (lambda *_: 1 / 0, r"(?s)own has failed.*qa_own_blocks\.py.*ZeroDivisionError"),
        (lambda *_: sys.exit(3), "SystemExit"),
        (lambda *_: None, "must return a count"),
        (lambda *_: 1.5, "float"),
        (lambda *_: 0, "returned 0 for a batch"),
        (lambda *_: 2**70, "returned 9223372036854775807"),
        (lambda block, *_: block.set_output_multiple(9) or 1, "an output multiple"),
        (lambda _block, x, _y: len(x) + 1, "for a batch"),
    ],
)
def test_a_failing_work_ends_the_flowgraph(work, cause, device):
    with pytest.raises(gpudsp.Error, match=cause):
        gpudsp.run(
            connected(blocks.null_source(8), Own(work, device), blocks.null_sink(8))
        )


def test_mistakes_in_the_class():
    with pytest.raises(TypeError, match="never call stop"):
        type("Flushing", (gpudsp.ring_block,), {"stop": lambda _self: True})
    for ports, cause in (
        ((None, None), "no ports"),
        (([object], None), "objects"),
        (([("f", 2**21)], None), "bytes"),
    ):
        with pytest.raises(gpudsp.ParameterError, match=cause):
            gpudsp.ring_block("own", *ports, "cpu")
    with pytest.raises(gpudsp.Error, match="must define work"):
        gpudsp.run(
            connected(blocks.null_source(4), gpudsp.ring_block("own", ["f"], None, "cpu"))
        )
    with pytest.raises(gpudsp.Error, match="read-only"):
        gpudsp.run(
            connected(
                blocks.null_source(8), Own(lambda _, x: x.fill(0), "cpu", out_sig=None)
            )
        )


def test_without_cupy_auto_is_the_cpu(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda _name: None)
    assert Own(doubling, "auto").device() == "cpu"
    with pytest.raises(gpudsp.DeviceError, match="needs CuPy"):
        Own(doubling, "cuda")


def test_it_lives_as_long_as_its_flowgraph_and_arrays_as_long_as_they_are_held(
    any_device,
):
    kept = []
    own = Own(lambda block, x, y: kept.append(y) or doubling(block, x, y), any_device)
    alive, sink = weakref.ref(own), blocks.vector_sink_c()
    top_block = connected(blocks.vector_source_c([1, 2]), own, sink)
    del own
    gc.collect()
    gpudsp.run(top_block)
    assert sink.data() == [2, 4]
    del top_block, sink
    wait_until(lambda: gc.collect() >= 0 and alive() is None)
    assert kept[0].tolist() == [2, 4]


def test_pinned_arrays(device):
    array = gpudsp.arrays.empty_pinned((3, 1000), np.complex64, device=device)
    assert (array.shape, array.dtype, array.flags.c_contiguous) == ((3, 1000), "F", True)
    array[:] = noise(1000)
    row = array[1]
    del array
    assert_close(gpudsp.arrays.kernel("x * 2", device=device)(row), noise(1000) * 2)
    assert gpudsp.arrays.empty_pinned(0, device=device).shape == (0,)
    with pytest.raises(ValueError, match="negative"):
        gpudsp.arrays.empty_pinned(-1, device=device)
    with pytest.raises(gpudsp.DeviceError, match="no room"):
        gpudsp.arrays.empty_pinned(2**61, "F", device=device)


def test_cuda_knows_them_as_pinned(gpu):
    runtime = pytest.importorskip("cupy").cuda.runtime
    kinds = [
        runtime.pointerGetAttributes(array.ctypes.data).type
        for array in (gpudsp.arrays.empty_pinned(100), np.empty(100))
    ]
    assert kinds == [runtime.memoryTypeHost, runtime.memoryTypeUnregistered]
