# SPDX-License-Identifier: GPL-3.0-or-later
"""stft, median_mask, istft and separator in flowgraphs."""

import itertools
import time

import numpy as np
import pmt
import pytest
from gnuradio import blocks, gpudsp, gr
from gnuradio.gpudsp import arrays

from qa_support import spectral
from qa_support.flowgraphs import (
    Capture,
    connected,
    live_source,
    stock_source,
    wait_until,
)
from qa_support.signals import tone
from qa_support.spectral import KINDS, bins_of, random_signal, relative_error

each_kind = pytest.mark.parametrize("kind", KINDS)
each_form = pytest.mark.parametrize("form", ["three blocks", "separator"])


def separating(form, source, sink, port=0, mask=None, **settings):
    """A flowgraph that takes one part to `sink`, and its gpudsp blocks."""
    if form == "separator":
        chain = [gpudsp.separator(**settings, **(mask or {}))]
    else:
        sizes = {name: value for name, value in settings.items() if name != "hop"}
        chain = [
            gpudsp.stft(**settings),
            gpudsp.median_mask(**sizes, **(mask or {})),
            gpudsp.istft(**settings),
        ]
    top_block = connected(source, *chain[:2])
    top_block.connect((chain[len(chain) // 2], port), *chain[2:], sink)
    return top_block, chain


def filtered(folder, data, block, dtype, port=0):
    sink = Capture(folder, dtype)
    top_block = connected(stock_source(folder, data, data[0].nbytes), block)
    top_block.connect((block, port), sink)
    gpudsp.run(top_block)
    return sink.data()


@each_kind
@each_form
@pytest.mark.parametrize("count", [0, 1, 700, 400_001])
def test_a_flowgraph_gives_the_array_functions_bits(
    count, form, kind, tmp_path, any_device
):
    signal, sink = random_signal(kind, count), Capture(tmp_path, KINDS[kind])
    source = (
        stock_source(tmp_path, signal)
        if count
        else blocks.vector_source_b([], vlen=signal.itemsize)
    )
    top_block, _ = separating(form, source, sink, 1, type=kind, device=any_device)
    gpudsp.run(top_block)
    np.testing.assert_array_equal(
        sink.data(), arrays.percussive(signal, device=any_device)
    )


@each_form
@pytest.mark.parametrize("most_items", [1, 7, 1000])
def test_call_size_and_the_smallest_rings_change_nothing(
    most_items, form, tmp_path, any_device
):
    signal, sink = random_signal("float", 5_000), Capture(tmp_path, np.float32)
    top_block, chain = separating(
        form,
        stock_source(tmp_path, signal),
        sink,
        mask={"kernel": (101, 5)},
        type="float",
        fft_size=200,
        device=any_device,
    )
    for block in chain:
        block.set_max_output_buffer(1)
    top_block.run(most_items)
    assert [block.error() for block in chain] == [None] * len(chain)
    expected = arrays.harmonic(signal, n_fft=200, kernel_size=(101, 5), device=any_device)
    np.testing.assert_array_equal(sink.data(), expected)


@each_kind
@pytest.mark.parametrize(
    ("count", "size", "hop", "window"),
    [
        (5119, 4096, 1024, "hann"),
        (100, 2048, 512, "hann"),
        (3 * 1024 - 1, 2048, 1024, "hann"),
        (10 * 200 + 150, 256, 200, "hamming"),
        (10 * 200 + 1, 256, 200, "hamming"),
        (1023, 16, 16, "rectangular"),
        (500, 8192, 1, "hann"),
        (300_000, 65536, None, "blackman"),
    ],
)
def test_the_inverse_returns_the_stream(
    count, size, hop, window, kind, tmp_path, any_device
):
    signal, sink = random_signal(kind, count), Capture(tmp_path, KINDS[kind])
    pair = (
        block(kind, size, hop, window, device=any_device)
        for block in (gpudsp.stft, gpudsp.istft)
    )
    gpudsp.run(connected(stock_source(tmp_path, signal), *pair, sink))
    assert relative_error(sink.data(), signal) < 1e-6


@each_form
@pytest.mark.parametrize("most_items", [1, 10_000_000])
@pytest.mark.parametrize("count", [127, 40 * 128 - 1])
def test_a_closing_frame_is_masked_as_in_an_array(
    count, most_items, form, tmp_path, any_device
):
    signal, sink = random_signal("float", count), Capture(tmp_path, np.float32)
    settings = {"type": "float", "fft_size": 256, "hop": 128, "device": any_device}
    separating(form, stock_source(tmp_path, signal), sink, **settings)[0].run(most_items)
    expected = arrays.harmonic(signal, n_fft=256, hop_length=128, device=any_device)
    np.testing.assert_array_equal(sink.data(), expected)


def test_frames_lap_the_ring_for_a_stock_reader_with_history(tmp_path, any_device):
    """A frame of 1,025 bins divides no ring evenly."""
    signal, frame = random_signal("float", 600_000), np.dtype((np.complex64, 1025))
    forward, sink = gpudsp.stft("float", device=any_device), Capture(tmp_path, frame)
    forward.set_max_output_buffer(20)
    gpudsp.run(
        connected(
            stock_source(tmp_path, signal), forward, blocks.delay(frame.itemsize, 3), sink
        )
    )
    expected = np.pad(arrays.stft(signal, device=any_device).T, [(3, 0), (0, 0)])
    assert sink.count() >= len(expected) - 3
    np.testing.assert_array_equal(sink.data(), expected[: sink.count()])


@each_kind
@pytest.mark.parametrize("output", ["magnitude", "power", "db"])
@pytest.mark.parametrize(("size", "hop"), [(30, 7), (4100, 5000)])
def test_levels_for_a_display(output, size, hop, kind, tmp_path, device):
    signal = random_signal(kind, 30_000)
    block = gpudsp.stft(kind, size, hop, output=output, device=device)
    levels = filtered(tmp_path, signal, block, (np.float32, bins_of(kind, size)))
    expected = np.abs(spectral.stft(signal, size, hop))
    if kind == "complex":
        expected = np.fft.fftshift(expected, 1)
    undo = {"magnitude": np.abs, "power": np.sqrt, "db": lambda db: 10 ** (db / 20)}
    assert relative_error(undo[output](levels), expected) < 2e-6


@each_kind
def test_a_full_scale_tone_is_normalized_to_0_db_and_silence_is_finite(
    kind, tmp_path, device
):
    signal = np.pad(tone(2000, 0.25, 1), (0, 2000)).astype(np.complex64)
    block = gpudsp.stft(kind, 64, output="db", normalize=True, device=device)
    levels = filtered(
        tmp_path,
        signal if kind == "complex" else signal.real.copy(),
        block,
        (np.float32, bins_of(kind, 64)),
    )
    assert levels[50].argmax() == (48 if kind == "complex" else 16)
    assert levels[50].max() == pytest.approx(0, abs=1e-4)
    np.testing.assert_allclose(levels[-1], -400, atol=1e-3)


@pytest.mark.parametrize(
    "length",
    [*range(3, 19, 2), 25, 31, 33, 39, 41, 63, 65, 99, 127, 129, 255, 777, 1023, 4095],
)
@pytest.mark.parametrize(
    ("kind", "frames", "size"), [("float", 1100, 38), ("complex", 3, 1100)]
)
def test_medians_are_exact(length, kind, frames, size, tmp_path, device):
    """Values on an axis have exact magnitudes. Many are equal, and some are far apart."""
    rng, bins = np.random.default_rng(length), bins_of(kind, size)
    levels = rng.integers(0, 300, (frames, bins)) * 2.0 ** rng.choice(
        [0, 0, -90, 90], (frames, bins)
    )
    spectra = (levels * rng.choice([1, -1, 1j], levels.shape)).astype(np.complex64)
    mask = gpudsp.median_mask(kind, size, length, device=device)
    top_block = connected(stock_source(tmp_path, spectra, 8 * bins), mask)
    sinks = [Capture(tmp_path, (np.float32, bins)) for _ in range(2)]
    for port, sink in enumerate(sinks, 3):
        top_block.connect((mask, port), sink)
    gpudsp.run(top_block)
    mode = "wrap" if kind == "complex" else "symmetric"
    np.testing.assert_array_equal(sinks[0].data(), spectral.median(levels, length, 0))
    np.testing.assert_array_equal(
        sinks[1].data(), spectral.median(levels, length, 1, mode)
    )


@pytest.mark.parametrize(
    "ports",
    [ports for size in (1, 2, 3) for ports in itertools.combinations(range(3), size)],
)
@pytest.mark.parametrize("name", ["median_mask", "separator"])
def test_any_subset_of_the_parts(ports, name, tmp_path, any_device):
    data, settings = (
        random_signal("complex", 6400),
        {"kernel": (9, 5), "margin": (2, 1.5)},
    )
    if name == "median_mask":
        data = data.reshape(-1, 64)
        expected = [data * mask for mask in spectral.masks(data, True, **settings)]
    else:
        expected = spectral.separate(data, 64, 16, **settings)
    block = getattr(gpudsp, name)(fft_size=64, device=any_device, **settings)
    top_block = connected(stock_source(tmp_path, data, data[0].nbytes), block)
    sinks = {port: Capture(tmp_path, (np.complex64, data.shape[1:])) for port in ports}
    for port, sink in sinks.items():
        top_block.connect((block, port), sink)
    gpudsp.run(top_block)
    for port, sink in sinks.items():
        assert relative_error(sink.data(), expected[port]) < 1e-5
    assert block.transfers().to_host in (0, len(ports) * data.nbytes)


def test_frames_never_leave_the_device(tmp_path, remote_device):
    signal, sink = random_signal("complex", 100_000), Capture(tmp_path, np.complex64)
    top_block, chain = separating(
        "three blocks", stock_source(tmp_path, signal), sink, device=remote_device
    )
    gpudsp.run(top_block)
    tables = 2 * 2048 * 8
    assert [block.transfers().to_host for block in chain] == [0, 0, signal.nbytes]
    assert signal.nbytes <= chain[0].transfers().to_device <= signal.nbytes + tables
    assert chain[1].transfers().to_device == 0
    assert chain[2].transfers().to_device <= tables


@each_form
@pytest.mark.parametrize("hop", [64, 200])
def test_tags_come_out_on_their_samples(form, hop, any_device):
    offsets = [0, 1, 1, 63, 64, 65, 200, 20_000, 20_001, 49_990, 49_999]
    tags = [
        gr.python_to_tag(
            {
                "offset": at,
                "key": pmt.intern("at"),
                "value": pmt.from_long(at // 2),
                "srcid": pmt.intern("radio"),
            }
        )
        for at in offsets
    ]
    source, sink = blocks.vector_source_f([1] * 50_000, tags=tags), blocks.vector_sink_f()
    gpudsp.run(
        separating(
            form, source, sink, 1, type="float", fft_size=256, hop=hop, device=any_device
        )[0]
    )
    found = [
        (tag.offset, *map(pmt.to_python, (tag.key, tag.value, tag.srcid)))
        for tag in sink.tags()
    ]
    assert found == [(at, "at", at // 2, "radio") for at in offsets]


@each_form
def test_the_look_ahead_is_as_documented(form, tmp_path, any_device):
    size, hop, kernel, fed = 256, 64, 31, 64 * 100
    sink = Capture(tmp_path, np.float32)
    with live_source(4) as (source, feed):
        top_block, _ = separating(
            form, source, sink, type="float", fft_size=size, device=any_device
        )
        top_block.start()
        feed(random_signal("float", fed))
        wait_until(lambda: sink.count() >= fed - (size - hop) - kernel // 2 * hop)
        assert sink.count() == fed - (size - hop) - kernel // 2 * hop
    top_block.wait()
    assert sink.count() == fed


@each_form
def test_power_and_margin_change_while_running(form, tmp_path, any_device):
    signal, sink = random_signal("float", 20_000), Capture(tmp_path, np.float32)
    with live_source(4) as (source, feed):
        top_block, chain = separating(
            form, source, sink, type="float", fft_size=256, device=any_device
        )
        top_block.start()
        feed(signal[:10_000])
        wait_until(lambda: sink.count() > 8_000)
        mask = chain[len(chain) // 2]
        mask.set_power(3)
        mask.set_margin((2, 1))
        for setter, value in ((mask.set_power, 0), (mask.set_margin, 0.5)):
            with pytest.raises(gpudsp.ParameterError):
                setter(value)
        feed(signal[10_000:])
    top_block.wait()
    before = arrays.harmonic(signal, n_fft=256, device=any_device)
    after = arrays.harmonic(signal, n_fft=256, power=3, margin=(2, 1), device=any_device)
    np.testing.assert_array_equal(sink.data()[:8_000], before[:8_000])
    np.testing.assert_array_equal(sink.data()[10_000:], after[10_000:])


class Gate(gr.basic_block):
    """Passes nothing until it is opened, so that the rings before it fill."""

    def __init__(self):
        super().__init__("gate", [np.complex64], [np.complex64])
        self.is_open, self.waiting = False, 0

    def general_work(self, inputs, outputs):
        self.waiting = len(inputs[0])
        count = min(self.waiting, len(outputs[0])) if self.is_open else 0
        outputs[0][:count] = inputs[0][:count]
        self.consume_each(count)
        time.sleep(0 if count else 0.001)
        return count


@pytest.mark.parametrize("locks", [1, 3])
def test_the_streams_length_survives_a_lock(locks, tmp_path, any_device):
    """Its tag is waiting in a ring, whose tags GNU Radio clears."""
    (signal := random_signal("complex", 100_008)).tofile(tmp_path / "in.cf32")
    source = gpudsp.iq_source(tmp_path / "in.cf32", device=any_device)
    gate, sink = Gate(), Capture(tmp_path, np.complex64)
    top_block, chain = separating("three blocks", source, gate, device=any_device)
    chain[2].set_max_output_buffer(4096)
    top_block.connect(gate, sink)
    top_block.start()
    wait_until(
        lambda: chain[2].nitems_written(0) > 0 and chain[0].nitems_written(0) == 196
    )
    for _ in range(locks):
        top_block.lock()
        top_block.unlock()
    gate.is_open = True
    top_block.wait()
    np.testing.assert_array_equal(sink.data(), arrays.harmonic(signal, device=any_device))


@each_form
def test_small_buffers_bring_a_change_to_a_slow_sink_soon(form, tmp_path, any_device):
    source = stock_source(tmp_path, random_signal("complex", 500_000))
    gate, sink = Gate(), Capture(tmp_path, np.complex64)
    top_block, chain = separating(form, source, gate, 2, device=any_device)
    masking = chain[len(chain) // 2]
    masking.set_max_output_buffer(16)
    chain[-1].set_max_output_buffer(8192)
    top_block.connect(gate, sink)
    top_block.start()
    wait_until(lambda: gate.waiting > 0)
    time.sleep(0.2)  # large buffers would fill
    masking.set_margin(3)
    gate.is_open = True
    top_block.wait()
    assert 0 < np.flatnonzero(sink.data())[0] < 20_000


def test_a_part_can_be_connected_while_running_and_a_restart_repeats(
    tmp_path, any_device
):
    period = random_signal("complex", 6400)
    period.tofile(tmp_path / "loop.cf32")
    source = gpudsp.iq_source(tmp_path / "loop.cf32", repeat=True, device=any_device)
    block, sinks = (
        gpudsp.separator(fft_size=256, device=any_device),
        [Capture(tmp_path, np.complex64) for _ in range(2)],
    )
    source.set_max_output_buffer(1)
    top_block = connected(source, block, sinks[0])
    top_block.start()
    wait_until(lambda: sinks[0].count() > 10_000)
    top_block.lock()
    top_block.connect((block, 1), sinks[1])
    top_block.unlock()
    wait_until(lambda: sinks[1].count() > 10_000)
    source.finish()
    top_block.wait()
    whole = np.resize(period, sinks[0].count())
    steady, transient = arrays.hpss(whole, n_fft=256, device=any_device)
    np.testing.assert_array_equal(sinks[0].data(), steady)
    faded_in = sinks[1].data()[256:]
    np.testing.assert_array_equal(faded_in, transient[-len(faded_in) :])

    top_block.start()
    wait_until(lambda: sinks[0].count() > len(whole) + 5000)
    top_block.stop()
    top_block.wait()
    np.testing.assert_array_equal(sinks[0].data()[len(whole) :][:5000], steady[:5000])


@each_form
def test_a_long_stream_allocates_and_plans_no_more_than_a_short_one(form, device):
    def resources_for(count):
        source = gpudsp._native.pinned_source(
            random_signal("float", 1 << 22), count, device
        )
        sink = gpudsp._native.device_sink(4, device)
        before = gpudsp.resources_used()
        gpudsp.run(separating(form, source, sink, type="float", device=device)[0])
        after = gpudsp.resources_used()
        return after.allocations - before.allocations, after.fft_plans - before.fft_plans

    count = 1 << (22 if device == "cpu" else 26)
    short, long = resources_for(count), resources_for(16 * count)
    assert long[0] <= short[0] + 20  # buffers double a few times, as the batches vary
    assert long[1] == 0


@pytest.mark.parametrize(
    ("forward", "inverse", "cause"),
    [
        ({"hop": 16}, {"hop": 8}, "needs hop 8, but its stft has hop 16"),
        ({}, {"window": "hamming"}, "another window"),
        (
            {"type": "float", "fft_size": 126},
            {},
            "needs type complex, but its stft has type float",
        ),
        ({"fft_size": 128, "output": "db"}, {}, "its stft has output db"),
    ],
)
@pytest.mark.parametrize("between", [False, True])
def test_mismatched_settings_fail_before_any_output(
    forward, inverse, cause, between, tmp_path, any_device
):
    common, sink = {"fft_size": 64, "device": any_device}, Capture(tmp_path, np.complex64)
    chain = [
        blocks.null_source(4 if "type" in forward else 8),
        gpudsp.stft(**common | forward),
        *[blocks.copy(8 * 64), gpudsp.median_mask(**common)] * between,
        gpudsp.istft(**common | inverse),
    ]
    with pytest.raises(gpudsp.ParameterError, match=cause):
        gpudsp.run(connected(*chain, sink))
    assert sink.count() == 0


def test_an_inverse_that_joins_a_running_stream_is_checked_too(any_device):
    forward, first = gpudsp.stft(fft_size=64, device=any_device), blocks.null_sink(8 * 64)
    top_block = connected(blocks.null_source(8), forward, first)
    top_block.start()
    wait_until(lambda: first.nitems_read(0) > 0)
    inverse = gpudsp.istft(fft_size=64, hop=8, device=any_device)
    top_block.lock()
    top_block.connect(forward, inverse, blocks.null_sink(8))
    top_block.unlock()
    top_block.wait()
    assert "its stft has hop 16" in str(inverse.error())


@each_form
@pytest.mark.parametrize("room", [None, 3 * 9728])
def test_a_part_that_rejoins_its_input_never_hangs(room, form, tmp_path, any_device):
    """The other branch has to hold the look-ahead, and a stock buffer does not."""
    signal, sink = random_signal("complex", 100_000), Capture(tmp_path, np.complex64)
    source, copy, difference = (
        stock_source(tmp_path, signal),
        blocks.copy(8),
        blocks.sub_cc(),
    )
    top_block, _ = separating(form, source, (difference, 1), device=any_device)
    if room is None:
        top_block.connect(source, difference, sink)
        with pytest.raises(gpudsp.ParameterError, match=r"stuck: file_source\d+ feeds"):
            gpudsp.run(top_block)
        return
    copy.set_min_output_buffer(room)
    top_block.connect(source, copy, difference, sink)
    gpudsp.run(top_block)
    assert (
        relative_error(sink.data(), arrays.percussive(signal, device=any_device)) < 1e-5
    )


def test_a_source_that_pauses_is_not_taken_for_that(tmp_path):
    sink, difference = Capture(tmp_path, np.complex64), blocks.sub_cc()
    with live_source(8) as (source, feed):
        top_block, [block] = separating(
            "separator", source, (difference, 1), fft_size=1600
        )
        top_block.connect(source, difference, sink)
        top_block.start()
        feed(random_signal("complex", 20_000))
        time.sleep(3)
    top_block.wait()
    assert (block.error(), sink.count()) == (None, 20_000)


def test_a_reader_that_pauses_is_not_taken_for_that(tmp_path):
    class Pausing(gr.sync_block):
        def __init__(self):
            super().__init__("pausing", [np.complex64] * 2, [])
            self.taken = 0

        def work(self, inputs, _outputs):
            time.sleep(3 if self.taken == 0 else 0)
            self.taken += len(inputs[0])
            return len(inputs[0])

    source, join = stock_source(tmp_path, random_signal("complex", 100_000)), Pausing()
    top_block, _ = separating(
        "three blocks", source, (join, 1), fft_size=64, device="cpu"
    )
    top_block.connect(source, join)
    gpudsp.run(top_block)
    assert join.taken == 100_000


def test_frames_without_tags_are_inverted_as_librosa_would(tmp_path, device):
    spectra = arrays.stft(random_signal("float", 10_000), device=device)
    block = gpudsp.istft("float", device=device)
    np.testing.assert_array_equal(
        filtered(tmp_path, spectra.T, block, np.float32),
        arrays.istft(spectra, device=device),
    )


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("istft", {"hop": 2048}, "cannot be inverted"),
        ("separator", {"hop": 2049, "window": "rectangular"}, "cannot be inverted"),
        ("separator", {"window": [0] * 2048}, "cannot be inverted"),
        ("separator", {"kernel": 30}, "even length"),
        ("median_mask", {"kernel": (31, 8)}, "even length"),
        ("median_mask", {"kernel": 1}, "from 3 to 4095"),
        ("median_mask", {"kernel": (3, 5, 7)}, "one value, or"),
        ("median_mask", {"kernel": 4095, "fft_size": 65536}, "over the limit"),
        ("median_mask", {"margin": 0.9}, "parts would overlap"),
        ("median_mask", {"power": -1}, "power is -1"),
        ("median_mask", {"power": float("nan")}, "power: cannot read"),
        ("median_mask", {"fft_size": 1023}, "give an even number"),
        ("stft", {"fft_size": 14}, "from 16 to 65536"),
        ("stft", {"hop": 0}, "hop is 0"),
        ("stft", {"window": "square"}, "none is named 'square'"),
        ("stft", {"window": "kaiser"}, "needs its beta"),
        ("stft", {"window": ("tukey", 7)}, "cannot be made"),
        ("stft", {"window": [1, 2, 3]}, "has 3 taps; give 2048"),
        ("stft", {"normalize": True}, "for display"),
    ],
)
def test_bad_settings_are_refused_when_the_block_is_made(name, settings, cause):
    with pytest.raises(gpudsp.ParameterError, match=cause):
        getattr(gpudsp, name)(**settings)
