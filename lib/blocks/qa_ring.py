# SPDX-License-Identifier: GPL-3.0-or-later
"""The device ring gives exact data in every shape of flowgraph."""

import time

import numpy as np
import pmt
import pytest
from gnuradio import blocks, gpudsp, gr
from gnuradio import filter as filters

from qa_support.flowgraphs import Capture, connected, stock_source, wait_until

PERIOD = 1_000_003


def ramp(count):
    index = np.arange(count) % PERIOD
    return (index + 1j * (PERIOD - index)).astype(np.complex64)


def laps_the_ring(device):
    return 20_000_001 if device == "cuda" else 1_500_001


def copier(device):
    return gpudsp.iq_convert("cf32", device=device)


def own_source(folder, data, device, **settings):
    data.tofile(folder / "input.cf32")
    return gpudsp.iq_source(folder / "input.cf32", device=device, **settings)


@pytest.fixture(params=["own source", "stock source"])
def source_of(request, tmp_path, any_device):
    if request.param == "own source":
        return lambda data: own_source(tmp_path, data, any_device)
    return lambda data: stock_source(tmp_path, data)


def assert_equal(sink, expected):
    received = sink.data()
    assert len(received) == len(expected)
    assert np.array_equal(received, expected)


def test_samples_cross_the_link_once_each_way(tmp_path, remote_device):
    data = ramp(laps_the_ring(remote_device))
    chain = [own_source(tmp_path, data, remote_device)]
    chain += [copier(remote_device) for _ in range(3)]
    sink = Capture(tmp_path, np.complex64)
    gpudsp.run(connected(*chain, sink))
    assert_equal(sink, data)
    moved = [(block.transfers().to_device, block.transfers().to_host) for block in chain]
    assert moved == [(data.nbytes, 0), (0, 0), (0, 0), (0, data.nbytes)]


def test_one_port_feeds_own_and_stock_blocks(source_of, tmp_path, any_device):
    data = ramp(laps_the_ring(any_device))
    shared, sinks = (
        copier(any_device),
        [Capture(tmp_path, np.complex64) for _ in range(4)],
    )
    top_block = connected(source_of(data), shared, sinks[0])
    top_block.connect(shared, copier(any_device), sinks[1])
    top_block.connect(shared, copier("cpu"), sinks[2])
    top_block.connect(shared, blocks.copy(8), copier(any_device), sinks[3])
    gpudsp.run(top_block)
    for sink in sinks:
        assert_equal(sink, data)


def test_stock_readers_with_history_and_an_output_multiple(tmp_path, any_device):
    data = ramp(laps_the_ring(any_device))
    source = own_source(tmp_path, data, any_device)
    delayed, grouped = Capture(tmp_path, np.complex64), Capture(tmp_path, np.complex64)
    looks_back = filters.fir_filter_ccf(50, [0] * 777 + [1])
    in_thousands = blocks.multiply_const_cc(1)
    in_thousands.set_output_multiple(1000)
    top_block = connected(source, looks_back, delayed)
    top_block.connect(source, in_thousands, grouped)
    gpudsp.run(top_block)
    expected = np.concatenate([np.zeros(777, np.complex64), data])[: len(data) // 50 * 50]
    assert_equal(delayed, expected[::50])
    assert_equal(grouped, data[: len(data) // 1000 * 1000])


def test_hier_blocks_keep_samples_on_the_device(tmp_path, any_device):
    class Wrapped(gr.hier_block2):
        def __init__(self, inner):
            super().__init__(
                "wrapped", gr.io_signature(1, 1, 8), gr.io_signature(1, 1, 8)
            )
            self.connect(self, inner, self)

    data, inner, sink = ramp(500_000), copier(any_device), Capture(tmp_path, np.complex64)
    source = own_source(tmp_path, data, any_device)
    gpudsp.run(connected(source, Wrapped(Wrapped(inner)), copier(any_device), sink))
    assert_equal(sink, data)
    assert (inner.transfers().to_device, inner.transfers().to_host) == (0, 0)


@pytest.mark.parametrize("count", [0, 1, 5])
@pytest.mark.parametrize("stock", [False, True])
def test_tiny_streams(count, stock, tmp_path, any_device):
    data, sink = ramp(count), Capture(tmp_path, np.complex64)
    source = (
        blocks.vector_source_c(data) if stock else own_source(tmp_path, data, any_device)
    )
    gpudsp.run(connected(source, copier(any_device), copier(any_device), sink))
    assert_equal(sink, data)


def test_the_smallest_rings(source_of, tmp_path, any_device):
    data, sink = ramp(700_001), Capture(tmp_path, np.complex64)
    chain = [copier(any_device), copier(any_device)]
    for block in chain:
        block.set_max_output_buffer(1)
    gpudsp.run(connected(source_of(data), *chain, sink))
    assert_equal(sink, data)
    assert chain[0].max_output_buffer(0) == 4096 // data.itemsize


def test_lock_and_unlock_lose_nothing_and_admit_a_new_reader(tmp_path, any_device):
    source = own_source(tmp_path, ramp(PERIOD), any_device, repeat=True)
    shared, first = copier(any_device), Capture(tmp_path, np.complex64)
    top_block = connected(source, shared, copier(any_device), first)
    top_block.start()
    wait_until(lambda: first.count() > 100_000)
    late = [Capture(tmp_path, np.complex64) for _ in range(3)]
    for sink, between in zip(
        late, ([], [copier(any_device)], [copier("cpu")]), strict=True
    ):
        top_block.lock()
        top_block.connect(shared, *between, sink)
        top_block.unlock()
        wait_until(lambda sink=sink: sink.count() > 100_000)
    source.finish()
    top_block.wait()

    whole = ramp(first.count())
    assert_equal(first, whole)
    for sink in late:
        assert_equal(sink, whole[-sink.count() :])


def test_a_stock_writer_goes_on_after_unlock(tmp_path, any_device):
    """A decimator's calls often produce nothing, and it then waits for its readers."""
    sparse = blocks.keep_one_in_n(8, 100_000)
    sink = Capture(tmp_path, np.complex64)
    top_block = connected(blocks.null_source(8), sparse, copier(any_device), sink)
    top_block.start()
    for _ in range(3):
        top_block.lock()
        top_block.unlock()
        wanted = sink.count() + 200
        wait_until(lambda wanted=wanted: sink.count() > wanted, seconds=20)
    top_block.stop()
    top_block.wait()


def test_a_restart_plays_the_stream_again(tmp_path, any_device):
    data, sink = ramp(600_001), Capture(tmp_path, np.complex64)
    source = own_source(tmp_path, data, any_device)
    top_block = connected(source, copier(any_device), sink)
    gpudsp.run(top_block)
    gpudsp.run(top_block)
    assert_equal(sink, np.tile(data, 2))


def test_a_restart_after_a_stop_in_mid_stream(tmp_path, any_device):
    source = own_source(tmp_path, ramp(PERIOD), any_device, repeat=True)
    sink = Capture(tmp_path, np.complex64)
    top_block, counts = connected(source, copier(any_device), sink), [0]
    for _ in range(2):
        top_block.start()
        wait_until(lambda: sink.count() > counts[-1] + 300_000)
        top_block.stop()
        top_block.wait()
        counts.append(sink.count())
    assert_equal(sink, np.concatenate([ramp(count) for count in np.diff(counts)]))


def test_a_reader_that_finishes_ends_an_endless_flowgraph(tmp_path, any_device):
    source = own_source(tmp_path, ramp(PERIOD), any_device, repeat=True)
    limited, sibling = Capture(tmp_path, np.complex64), Capture(tmp_path, np.complex64)
    top_block = connected(source, blocks.head(8, 12_345), limited)
    top_block.connect(source, copier(any_device), sibling)
    gpudsp.run(top_block)
    assert_equal(limited, ramp(12_345))
    assert_equal(sibling, ramp(sibling.count()))


def numbered_tags(offsets):
    return [
        gr.python_to_tag(
            {"offset": at, "key": pmt.intern("at"), "value": pmt.from_long(at)}
        )
        for at in offsets
    ]


def test_tags_stay_on_their_samples(any_device):
    offsets = [0, 1, 8191, 99_999, 299_999]
    source, sink = (
        blocks.vector_source_c(ramp(300_000), tags=numbered_tags(offsets)),
        blocks.vector_sink_c(),
    )
    gpudsp.run(connected(source, copier(any_device), copier(any_device), sink))
    assert [(tag.offset, pmt.to_long(tag.value)) for tag in sink.tags()] == [
        (at, at) for at in offsets
    ]


@pytest.mark.parametrize("history", [1, 101])
def test_tags_stay_on_their_samples_across_locks(history, any_device):
    class Reader(gr.sync_block):
        """Stops at `limit`, and notes each tag beside its sample."""

        def __init__(self):
            super().__init__("reader", [np.complex64], None)
            self.set_history(history)
            self.count, self.limit, self.seen = 0, 0, []

        def work(self, inputs, _outputs):
            new = inputs[0][history - 1 :][: self.limit - self.count]
            for tag in self.get_tags_in_window(0, 0, len(new)):
                sample = new[tag.offset - self.nitems_read(0)]
                self.seen.append((pmt.to_long(tag.value), sample))
            self.count += len(new)
            time.sleep(0.001)
            return len(new)

    data, offsets = ramp(5000), range(0, 5000, 50)
    source = blocks.vector_source_c(data, tags=numbered_tags(offsets))
    writer, reader = copier(any_device), Reader()
    top_block = connected(source, writer, reader)
    top_block.connect(writer, blocks.null_sink(8))
    top_block.start()
    wait_until(lambda: writer.nitems_written(0) == len(data))
    for limit in (30, 1000, 1020):
        reader.limit = limit
        wait_until(lambda: reader.count == reader.limit)
        top_block.lock()
        top_block.unlock()
    reader.limit = 5000
    wait_until(lambda: reader.count == 5000)
    top_block.stop()
    top_block.wait()
    assert reader.seen == [(at, data[at]) for at in offsets]


def test_a_trickle_is_not_held_back_for_a_full_batch(tmp_path, any_device):
    class FiveThenIdle(gr.sync_block):
        def __init__(self):
            super().__init__("five", None, [np.complex64])

        def work(self, _inputs, outputs):
            if self.nitems_written(0):
                time.sleep(0.01)
                return 0
            outputs[0][:5] = ramp(5)
            return 5

    source, sink = FiveThenIdle(), Capture(tmp_path, np.complex64)
    top_block = connected(source, copier(any_device), copier(any_device), sink)
    top_block.start()
    wait_until(lambda: sink.count() == 5)
    top_block.stop()
    top_block.wait()
    assert_equal(sink, ramp(5))


def test_a_ring_over_the_limit_is_refused(tmp_path):
    source = own_source(tmp_path, ramp(5), "cpu")
    source.set_min_output_buffer(2**28)
    with pytest.raises(gpudsp.ParameterError, match="limit of 1 GiB"):
        gpudsp.run(connected(source, blocks.null_sink(8)))
