# SPDX-License-Identifier: GPL-3.0-or-later
"""The kernel block in flowgraphs."""

import numpy as np
import pmt
import pytest
from gnuradio import blocks, gpudsp, gr

from qa_support.flowgraphs import (
    Capture,
    connected,
    live_source,
    stock_source,
    tagged_source,
    wait_until,
)
from qa_support.kernels import assert_close, delayed
from qa_support.signals import noise


@pytest.mark.parametrize("largest_call", [1, 37, 1000, None])
def test_the_result_does_not_depend_on_the_calls(largest_call, any_device, tmp_path):
    x = np.random.default_rng(0).integers(
        0, 1000, 2000 if largest_call == 1 else 600_000, np.int32
    )
    own = gpudsp.kernel(
        ["x + n", "x - x[-1] + x[-700]"], "int x", "int y", device=any_device
    )
    if largest_call:
        own.set_max_noutput_items(largest_call)
    sink = Capture(tmp_path, "i4")
    gpudsp.run(connected(stock_source(tmp_path, x), own, sink))
    x += np.arange(len(x), dtype="i4")
    assert np.array_equal(sink.data(), x - delayed(x, 1) + delayed(x, 700))


def test_several_ports_from_rings_and_stock_blocks(any_device, tmp_path):
    x, weights = noise(400_000, rms=1), np.linspace(0, 1, 399_000, dtype="f")
    doubled = gpudsp.kernel("x * 2", device=any_device)
    own = gpudsp.kernel(
        "y = x * w; p = norm(x); unread = n",
        "complex x, float w",
        "complex y, float p, long unread",
        device=any_device,
    )
    sinks = Capture(tmp_path, "F"), Capture(tmp_path, "f")
    top_block = connected(stock_source(tmp_path, x), doubled, own, sinks[0])
    top_block.connect(blocks.vector_source_f(weights), (own, 1))
    top_block.connect((own, 1), sinks[1])
    gpudsp.run(top_block)
    x = 2 * x[: len(weights)]
    assert_close(sinks[0].data(), x * weights)
    assert_close(sinks[1].data(), abs(x) ** 2)
    assert doubled.transfers().to_host == 0


def test_between_stft_and_istft_the_samples_stay_and_keep_their_tags(any_device):
    x = noise(50_001, rms=1).real
    framing = {"type": "float", "fft_size": 256, "device": any_device}
    low_pass = gpudsp.kernel(
        "k < cut ? x : 0",
        "complex x[129]",
        "complex y[129]",
        {"int cut": 40},
        device=any_device,
    )
    tag = pmt.intern("mark")
    source = blocks.vector_source_f(
        x, False, 1, [gr.python_to_tag((12_345, tag, tag, tag))]
    )
    sink = blocks.vector_sink_f()
    gpudsp.run(
        connected(source, gpudsp.stft(**framing), low_pass, gpudsp.istft(**framing), sink)
    )
    spectrum = gpudsp.arrays.stft(x, n_fft=256, device="cpu")
    spectrum[40:] = 0
    expected = gpudsp.arrays.istft(spectrum, n_fft=256, length=len(x), device="cpu")
    assert len(sink.data()) == len(x)
    assert_close(np.float32(sink.data())[:-256], expected[:-256])
    assert [(own.offset, own.key) for own in sink.tags()] == [(12_345, tag)]
    assert (low_pass.transfers().to_device, low_pass.transfers().to_host) == (0, 0)


def test_params_change_while_it_runs(any_device, tmp_path):
    own = gpudsp.kernel(
        "x * gain + offset", params={"gain": 1, "offset": 0j}, device=any_device
    )
    sink, port = Capture(tmp_path, "F"), pmt.intern("cmd")
    changes = [
        lambda: None,
        lambda: own.set(gain=2, offset=1j),
        lambda: own._post(port, pmt.cons(pmt.intern("gain"), pmt.from_double(0.1))),
        lambda: own._post(port, pmt.to_pmt({"gain": 3, "offset": 1 - 2j})),
        lambda: own._post(port, pmt.to_pmt({"gain": 4, "unknown": 1})),
        lambda: gpudsp.attempt(own.set, gain=5, offset="much"),
    ]
    with live_source(8) as (source, feed):
        top_block = connected(source, own, sink)
        top_block.start()
        for number, change in enumerate(changes, 1):
            change()
            wait_until(lambda: own.nmsgs(port) == 0)
            feed(np.ones(10, "F"))
            wait_until(lambda count=10 * number: sink.count() == count)
    top_block.wait()
    assert own.error() is None
    assert_close(
        sink.data(), np.repeat([1, 2 + 1j, 0.1 + 1j, 4 - 2j, 4 - 2j, 4 - 2j], 10)
    )


def test_a_restart_begins_at_zero(any_device, tmp_path):
    own, sink = (
        gpudsp.kernel("n + x[-1]", "int x", "int y", device=any_device),
        Capture(tmp_path, "i4"),
    )
    source = blocks.vector_source_i([100] * 3)
    top_block = connected(source, own, sink)
    for _ in range(2):
        source.rewind()
        gpudsp.run(top_block)
    assert sink.data().tolist() == [0, 101, 102] * 2


def test_lock_and_unlock_keep_the_index_and_the_look_back(any_device, tmp_path):
    (tmp_path / "ramp.cf32").write_bytes(np.arange(1000, dtype="F").tobytes())
    source = gpudsp.iq_source(tmp_path / "ramp.cf32", repeat=True, device=any_device)
    own = gpudsp.kernel(
        "y = x[-1].re == (n + 999) % 1000 || n == 0", outputs="byte y", device=any_device
    )
    sink = Capture(tmp_path, "u1")
    top_block = connected(source, own, sink)
    top_block.start()
    for _ in range(3):
        wait_until(lambda before=sink.count(): sink.count() > before)  # noqa: B008
        top_block.lock()
        top_block.unlock()
    top_block.stop()
    top_block.wait()
    assert sink.data().all()


def test_a_bad_index_in_the_last_batch_is_still_an_error(any_device):
    own = gpudsp.kernel(
        "x[-delay]", params={"int delay": 9}, lookback=8, device=any_device
    )
    with pytest.raises(gpudsp.ParameterError, match="reached past lookback"):
        gpudsp.run(connected(tagged_source([1j] * 5, []), own, blocks.null_sink(8)))
