# SPDX-License-Identifier: GPL-3.0-or-later
"""The detector and FFT blocks, and the block that holds them all."""

import resource

import numpy as np
import pytest
from gnuradio import blocks, gpudsp, gr

from qa_support import signals
from qa_support.flowgraphs import (
    Capture,
    connected,
    parse_csv,
    pulse_chain,
    stock_source,
    wait_until,
)
from qa_support.signals import FIXED, RATE, assert_same_pdws, scene, spans, tone

pdws = gpudsp.arrays.pdws


def stages(device, **settings):
    detector = gpudsp.pulse_detector(RATE, device=device, **settings)
    return detector, gpudsp.pulse_fft(RATE, device=device)


def recording(folder, signal, name="sc16q11"):
    signals.encode(signal, name).tofile(folder / f"input.{name}")
    return folder / f"input.{name}"


@pytest.mark.parametrize("threshold", [0.1, "auto"])
@pytest.mark.parametrize("convert", [False, True])
def test_blocks_give_the_array_functions_pdws(convert, threshold, tmp_path, any_device):
    path = recording(tmp_path, signals.random_scene(5_000_000))
    source, sink = (
        gpudsp.iq_source(path, device=any_device),
        gpudsp.pdw_sink(tmp_path / "o"),
    )
    converter = gpudsp.iq_convert("sc16q11", device=any_device)
    name = "cf32" if convert else "sc16q11"
    detector, fft = stages(any_device, format=name, threshold=threshold)
    top_block = pulse_chain(converter if convert else source, detector, fft, sink)
    if convert:
        top_block.connect(source, converter)
    gpudsp.run(top_block)

    expected = pdws(
        np.fromfile(path, np.int16), RATE, format="sc16q11", threshold=threshold
    )
    assert_same_pdws(parse_csv((tmp_path / "o").read_text()), expected)
    assert sink.count() == detector.statistics().pulses == len(expected)
    assert detector.statistics().samples == 5_000_000
    assert detector.statistics().floor_dbfs == pytest.approx(-40, abs=0.5)

    # Only PDWs and a few status words come back: far less than the pulses' samples.
    pulse_bytes = 4 * expected["width_samples"].sum()
    for block in (converter, detector, fft):
        assert block.transfers().to_device == 0
    assert source.transfers().to_host == converter.transfers().to_host == 0
    assert detector.transfers().to_host < pulse_bytes / 100
    assert fft.transfers().to_host < expected.nbytes + pulse_bytes / 100


@pytest.mark.parametrize("chunk", [1, 7, 4096])
def test_the_schedulers_call_size_does_not_matter(chunk, tmp_path, any_device):
    signal = signals.random_scene(18_000, widths=(10, 60))
    sink = Capture(tmp_path, gpudsp.pdw_dtype)
    detector, fft = stages(any_device, **FIXED)
    detector.set_max_noutput_items(chunk)
    fft.set_max_noutput_items(chunk)
    gpudsp.run(pulse_chain(stock_source(tmp_path, signal), detector, fft, sink))
    assert_same_pdws(sink.data(), pdws(signal, RATE, **FIXED))


def test_long_and_dense_pulses_pass_the_smallest_rings(tmp_path, any_device):
    signal = signals.random_scene(3_000_000, widths=(10, 12), gaps=(3, 9))
    signal[1_000_000:2_000_000] = tone(1_000_000)
    sink = Capture(tmp_path, gpudsp.pdw_dtype)
    detector, fft = stages(any_device, **FIXED)
    for block in (detector, fft):
        block.set_max_output_buffer(1)
    source = gpudsp.iq_source(recording(tmp_path, signal, "cf32"), device=any_device)
    gpudsp.run(pulse_chain(source, detector, fft, sink))
    assert_same_pdws(sink.data(), pdws(signal, RATE, **FIXED))


@pytest.mark.parametrize("count", [0, 1, 5])
def test_tiny_streams(count, tmp_path, any_device):
    sink = Capture(tmp_path, gpudsp.pdw_dtype)
    source = blocks.vector_source_c([0.5] * count)
    gpudsp.run(pulse_chain(source, *stages(any_device, threshold=0.1, min_width=1), sink))
    assert spans(sink.data()) == [(0, count)][:count]


def test_records_locate_their_packed_samples(tmp_path, any_device):
    signal = signals.random_scene(400_000)
    signal[:20] = signal[-20:] = 0.5
    detector = gpudsp.pulse_detector(device=any_device, **FIXED)
    records = Capture(tmp_path, gpudsp.pulse_record_dtype)
    packed = Capture(tmp_path, np.complex64)
    top_block = connected(stock_source(tmp_path, signal), detector, records)
    top_block.connect((detector, 1), packed)
    gpudsp.run(top_block)

    found = records.data()
    runs = [(at, width, min(width, 256)) for at, width in signals.runs(signal)]
    guarded = [
        signal[max(at - guard, 0) : at + width + guard] for at, width, guard in runs
    ]
    np.testing.assert_array_equal(packed.data(), np.concatenate(guarded))
    assert found["length"].tolist() == [len(samples) for samples in guarded]
    np.testing.assert_array_equal(
        found["offset"], found["length"].cumsum() - found["length"]
    )
    assert found["lead"].tolist() == [min(at, guard) for at, _, guard in runs]


def test_the_detector_works_without_its_second_output(tmp_path, any_device):
    signal, records = (
        signals.random_scene(100_000),
        Capture(tmp_path, gpudsp.pulse_record_dtype),
    )
    detector = gpudsp.pulse_detector(device=any_device, **FIXED)
    gpudsp.run(connected(stock_source(tmp_path, signal), detector, records))
    assert records.data()[["start_sample", "width"]].tolist() == signals.runs(signal)


class RecordFilter(gr.basic_block):
    def __init__(self, change):
        item = [(np.uint8, gpudsp.pulse_record_dtype.itemsize)]
        super().__init__("record filter", item, item)
        self.change = change

    def general_work(self, inputs, outputs):
        count = min(len(inputs[0]), len(outputs[0]))
        kept = self.change(
            inputs[0][:count].copy().view(gpudsp.pulse_record_dtype).ravel()
        )
        outputs[0][: len(kept)].view(gpudsp.pulse_record_dtype).ravel()[:] = kept
        self.consume_each(count)
        return len(kept)


def filtered_pdws(folder, signal, device, change):
    detector, fft = stages(device, **FIXED)
    sink, between = Capture(folder, gpudsp.pdw_dtype), RecordFilter(change)
    top_block = connected(stock_source(folder, signal), detector, between, fft, sink)
    top_block.connect((detector, 1), (fft, 1))
    gpudsp.run(top_block)
    return sink.data()


def test_dropping_records_leaves_the_others_right(tmp_path, any_device):
    signal = signals.random_scene(1_000_000)
    found = filtered_pdws(tmp_path, signal, any_device, lambda r: r[r["width"] % 3 == 0])
    expected = pdws(signal, RATE, **FIXED)
    expected = expected[expected["width_samples"] % 3 == 0]
    expected["pri_s"][0] = np.nan
    expected["pri_s"][1:] = np.diff(expected["toa_s"])
    assert_same_pdws(found, expected)


def test_dropping_records_for_a_long_time_does_not_stall(tmp_path, any_device):
    signal = np.full(30_000_000, 0.5, np.complex64)
    signal[-1000:] = scene(1000, [(500, tone(50))])
    found = filtered_pdws(tmp_path, signal, any_device, lambda r: r[r["width"] == 50])
    assert spans(found) == [(29_999_500, 50)]


@pytest.mark.parametrize(
    ("field", "value"), [("width", 0), ("width", 10**6), ("offset", -9)]
)
def test_a_damaged_record_is_an_error(field, value, tmp_path, any_device):
    def damage(records):
        records[field] = value
        return records

    with pytest.raises(gpudsp.ParameterError, match="does not match the packed samples"):
        filtered_pdws(tmp_path, signals.random_scene(50_000), any_device, damage)


@pytest.mark.parametrize(
    ("size", "window", "weights"),
    [
        (None, None, [0.5, 0.5]),
        (256, "rectangular", [1]),
        (256, "hamming", [0.54, 0.46]),
        (64, "blackman", [0.42, 0.5, 0.08]),
        (1024, "blackman-harris", [0.35875, 0.48829, 0.14128, 0.01168]),
        (16, "flattop", [0.21557895, 0.41663158, 0.27726316, 0.08357895, 0.00694737]),
    ],
)
def test_spectra(size, window, weights, tmp_path, any_device):
    signal = signals.random_scene(300_000, widths=(2, 6000))
    signal[10:13] = 0.5
    detector = gpudsp.pulse_detector(threshold=0.1, min_width=1, device=any_device)
    fft = gpudsp.pulse_fft(RATE, spectrum_size=size, window=window, device=any_device)
    size = size or 4096
    words, spectra = (
        Capture(tmp_path, gpudsp.pdw_dtype),
        Capture(tmp_path, (np.float32, size)),
    )
    top_block = pulse_chain(stock_source(tmp_path, signal), detector, fft, words)
    top_block.connect((fft, 1), spectra)
    gpudsp.run(top_block)

    assert spans(words.data()) == signals.runs(signal, min_width=1)
    for (start, width), spectrum in zip(spans(words.data()), spectra.data(), strict=True):
        angle = 2 * np.pi * (np.arange(width) + 0.5) / width
        taper = sum((-1) ** k * w * np.cos(k * angle) for k, w in enumerate(weights))
        points = max(size, 1 << (width - 1).bit_length())
        fine = np.abs(
            np.fft.fft(signal[start : start + width] * taper / taper.sum(), points)
        )
        held = (
            np.roll(np.fft.fftshift(fine), points // size // 2).reshape(size, -1).max(1)
        )
        np.testing.assert_allclose(10 ** (spectrum / 20), held, atol=1e-5)


@pytest.mark.parametrize("from_file", [False, True])
def test_the_extractor_is_the_whole_chain(from_file, tmp_path, any_device):
    signal = signals.random_scene(300_000)
    settings = {"center": 1e9, "min_width": "5us", "device": any_device}
    extractor = gpudsp.pdw_extractor(
        RATE,
        recording=recording(tmp_path, signal, "cf32") if from_file else None,
        output=None if from_file else tmp_path / "out.csv",
        **settings,
    )
    sink = Capture(tmp_path, gpudsp.pdw_dtype)
    sources = [] if from_file else [stock_source(tmp_path, signal)]
    gpudsp.run(connected(*sources, extractor, sink))
    expected = pdws(signal, RATE, **settings)
    assert_same_pdws(sink.data(), expected)
    if not from_file:
        assert_same_pdws(parse_csv((tmp_path / "out.csv").read_text()), expected)
    assert extractor.error() is None


def test_the_extractor_runs_with_nothing_connected(tmp_path, any_device):
    signal = signals.random_scene(100_000)
    path, output = recording(tmp_path, signal, "cf32"), tmp_path / "out.csv"
    gpudsp.run(
        connected(
            gpudsp.pdw_extractor(RATE, recording=path, output=output, device=any_device)
        )
    )
    assert_same_pdws(parse_csv(output.read_text()), pdws(signal, RATE))


def endless_train(folder, device, period=100_000):
    """One pulse in each pass over the file, 1,000 samples in."""
    path = recording(folder, scene(period, [(1000, tone(100))]), "cs8")
    source = gpudsp.iq_source(path, repeat=True, device=device)
    detector, fft = stages(device, format="cs8", **FIXED)
    sink = gpudsp.pdw_sink(folder / "out.csv")
    return source, sink, pulse_chain(source, detector, fft, sink)


def assert_unbroken_train(folder, period=100_000):
    found = parse_csv((folder / "out.csv").read_text())
    np.testing.assert_array_equal(
        found["start_sample"], 1000 + period * np.arange(len(found))
    )
    np.testing.assert_allclose(
        found["toa_s"] * RATE - found["start_sample"], -0.5, atol=0.1
    )
    np.testing.assert_array_equal(found["pri_s"][1:], period / RATE)
    np.testing.assert_allclose(
        found["frequency_hz"][:-1], found["frequency_hz"][0], atol=1
    )


def test_lock_and_unlock_lose_no_pulse(tmp_path, any_device):
    source, sink, top_block = endless_train(tmp_path, any_device)
    top_block.start()
    for _ in range(4):
        wanted = sink.count() + 50
        wait_until(lambda wanted=wanted: sink.count() > wanted)
        top_block.lock()
        top_block.unlock()
    source.finish()
    top_block.wait()
    assert_unbroken_train(tmp_path)


def test_a_detector_can_be_replaced_while_locked(tmp_path, any_device):
    path = recording(
        tmp_path, scene(100_000, [(1000, tone(100)), (5000, tone(50, 0.2, 0.2))])
    )
    source = gpudsp.iq_source(path, repeat=True, device=any_device)
    old, fft = stages(any_device, format="sc16q11", threshold=0.1)
    new, _ = stages(any_device, format="sc16q11", threshold=0.35)
    sink = gpudsp.pdw_sink(tmp_path / "out.csv")
    top_block = pulse_chain(source, old, fft, sink)
    top_block.start()
    wait_until(lambda: sink.count() > 50)
    top_block.lock()
    for change, detector in (top_block.disconnect, old), (top_block.connect, new):
        change(source, detector, fft)
        change((detector, 1), (fft, 1))
    top_block.unlock()
    wait_until(lambda: new.statistics().pulses > 50)
    source.finish()
    top_block.wait()
    assert fft.error() is None
    latest = parse_csv((tmp_path / "out.csv").read_text())[-new.statistics().pulses :]
    np.testing.assert_array_equal(np.diff(latest["start_sample"][1:]), 100_000)
    np.testing.assert_allclose(latest["frequency_hz"][1:-1], 0.1 * RATE, rtol=0.01)


def test_ctrl_c_keeps_every_pulse_from_any_source(tmp_path, any_device):
    source = stock_source(tmp_path, scene(1000, [(100, tone(100))]), repeat=True)
    extractor = gpudsp.pdw_extractor(RATE, output=tmp_path / "o", device=any_device)

    def interrupt():
        if extractor.statistics().pulses > 100:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        gpudsp.run(connected(source, extractor), poll=interrupt)
    starts = parse_csv((tmp_path / "o").read_text())["start_sample"]
    expected = np.arange(100, extractor.statistics().samples - 10, 1000)
    np.testing.assert_array_equal(starts[: len(expected)], expected)


def test_exact_past_sample_two_to_the_32_in_steady_memory(tmp_path, device):
    def usage():
        used = gpudsp.resources_used()
        return used.allocations, used.fft_plans

    source, sink, top_block = endless_train(tmp_path, device)
    top_block.start()
    wait_until(lambda: sink.count() > 2000)
    warm, resident = usage(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    wait_until(lambda: sink.count() > 2**32 // 100_000 + 1000, seconds=110)
    assert usage() == warm
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < resident + 20_000
    source.finish()
    top_block.wait()
    assert_unbroken_train(tmp_path)


def test_a_constant_carrier_costs_bounded_memory(tmp_path, any_device):
    path = recording(tmp_path, tone(10_000).astype(np.complex64))
    source, sink = (
        gpudsp.iq_source(path, repeat=True, device=any_device),
        Capture(tmp_path, gpudsp.pdw_dtype),
    )
    top_block = pulse_chain(source, *stages(any_device, format="sc16q11", **FIXED), sink)
    top_block.start()
    wait_until(lambda: sink.count() >= 20)
    top_block.stop()
    top_block.wait()
    found, limit = sink.data(), gpudsp.LONGEST_PULSE
    assert spans(found) == [(number * limit, limit) for number in range(len(found))]
    assert found["flags"][1:].tolist() == [gpudsp.SPLIT] * (len(found) - 1)
    np.testing.assert_allclose(found["frequency_hz"], 0.1 * RATE, atol=0.01)
