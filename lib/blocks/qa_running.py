# SPDX-License-Identifier: GPL-3.0-or-later
"""Settings that change while a flowgraph runs, and flowgraphs under strain."""

import contextlib
import itertools
import os
import threading
import time
from pathlib import Path

import numpy as np
import pmt
import pytest
from gnuradio import blocks, gpudsp

from qa_support import signals
from qa_support.flowgraphs import (
    Capture,
    connected,
    live_source,
    pulse_chain,
    stock_source,
    tagged_source,
    wait_until,
)
from qa_support.recordings import extracted
from qa_support.signals import scene, tone

# A weak pulse and a strong one, and then time for the detector to report them.
PAIR = scene(40_000, [(1000, tone(100, 0.1, 0.1)), (2000, tone(100, 0.1, 0.8))])


@contextlib.contextmanager
def running(folder, device, **settings):
    """The blocks, and a function that sends samples and waits until they are taken."""
    detector = gpudsp.pulse_detector(device=device, **settings)
    fft, sink = (
        gpudsp.pulse_fft(1e6, 1e9, device=device),
        Capture(folder, gpudsp.pdw_dtype),
    )
    with live_source(8) as (source, write):
        top_block = pulse_chain(source, detector, fft, sink)
        top_block.start()

        def send(samples):
            total = detector.statistics().samples + len(samples)
            write(samples)
            wait_until(lambda: detector.statistics().samples == total)

        yield detector, fft, sink, send
    top_block.wait()
    assert detector.error() is fft.error() is None


def command(block, message):
    block._post(pmt.intern("cmd"), message)
    time.sleep(0.3)


@pytest.mark.parametrize(
    ("first", "second"), [(0.05, 0.5), ("auto", "30dB"), ("auto", 0.5), (0.05, "30dB")]
)
@pytest.mark.parametrize("by_message", [False, True])
def test_the_threshold(first, second, by_message, tmp_path, any_device):
    with running(tmp_path, any_device, threshold=first) as (detector, _, sink, send):
        send(PAIR)
        if by_message:
            command(detector, pmt.cons(pmt.intern("threshold"), pmt.to_pmt(second)))
        else:
            detector.set_threshold(second)
        send(PAIR)
    words = signals.on_whole_samples(sink.data())
    assert signals.spans(words) == [(1000, 100), (2000, 100), (42_000, 100)]
    assert (words["pri_s"][2], words["flags"].any()) == (0.04, False)


def test_a_pulse_outlasts_a_new_threshold(tmp_path, any_device):
    with running(tmp_path, any_device, threshold=0.3) as (detector, _, sink, send):
        send(PAIR)
        send(PAIR[:2050])
        detector.set(threshold=0.4, hysteresis=3, min_width="10us")
        send(PAIR[2050:])
    assert signals.spans(sink.data()) == [(2000, 100), (42_000, 100)]


@pytest.mark.parametrize("how", ["detector", "fft", "message"])
def test_a_new_centre_leaves_earlier_pulses_theirs(how, tmp_path, any_device):
    with running(tmp_path, any_device) as (detector, fft, sink, send):
        send(PAIR[:3000])
        if how == "message":
            command(detector, pmt.to_pmt({"freq": 2e9 + 0.25, "gain": 10}))
        else:
            (fft if how == "fft" else detector).set_center(2e9 + 0.25)
        send(PAIR)
    assert sink.data()["center_hz"].tolist() == [1e9, 1e9, 2e9 + 0.25, 2e9 + 0.25]
    assert sink.data()["flags"].tolist() == [0, 0, gpudsp.RETUNE, 0]


def test_a_bad_setting_changes_nothing(tmp_path):
    with running(tmp_path, "cpu", threshold=0.5) as (detector, _, sink, send):
        with pytest.raises(gpudsp.ParameterError, match="no pulse could pass"):
            detector.set(threshold=0.05, max_width=2)
        for message in ({"threshold": "loud"}, 7, np.zeros(3)):
            command(detector, pmt.to_pmt(message))
        send(PAIR)
    assert signals.spans(sink.data()) == [(2000, 100)]


def test_a_time_must_suit_the_tagged_rate():
    extractor = gpudsp.pdw_extractor(1e6)
    gpudsp.run(connected(tagged_source(PAIR, [(5, "rx_rate", 20e6)]), extractor))
    with pytest.raises(gpudsp.ParameterError, match="2e\\+07 samples"):
        extractor.set_max_width("1s")
    with pytest.raises(gpudsp.ParameterError, match="no default"):
        extractor.set_center(None)


def test_settings_that_never_rest_lose_no_sample(tmp_path, any_device):
    extractor = gpudsp.pdw_extractor(1e6, threshold=0.5, device=any_device)
    sink = Capture(tmp_path, gpudsp.pdw_dtype)
    source = stock_source(tmp_path, np.tile(PAIR, 100))
    top_block = connected(source, extractor, sink)
    top_block.start()
    for step in itertools.count():
        extractor.set(threshold=0.4 + step % 3 / 10, center=step, min_width=1)
        if step > 0 and extractor.statistics().samples == 4_000_000:
            break
        time.sleep(0.0005)
    top_block.wait()
    assert sink.data()["width_samples"].sum() == 100 * 100


@pytest.mark.parametrize(
    ("width", "settings"), [(1, {"threshold": 0.1, "min_width": 1}), (10, {})]
)
def test_nothing_but_pulses(width, settings, tmp_path, any_device):
    count = 600_000 // width
    gate = np.tile(np.repeat([1, 0], width), count)
    signal = (gate * tone(len(gate)) + signals.noise(len(gate))).astype(np.complex64)
    signal.tofile(path := tmp_path / "a.cf32")
    words, _ = extracted(tmp_path, path, sample_rate=1e6, device=any_device, **settings)
    np.testing.assert_array_equal(words["start_sample"], 2 * width * np.arange(count))
    assert set(words["width_samples"]) == {width}


@pytest.mark.parametrize("stall", [0, 1.5])
def test_a_slow_output_loses_nothing_and_is_reported(stall, capfd, any_device):
    dense = np.tile(np.repeat(np.complex64([0.5, 0]), 5), 1000).tobytes()
    source = gpudsp._native.paced_source(
        dense, 8, 1e6, 1000, 2_000_000 if stall else 300_000
    )
    reading, writing = os.pipe()
    detector = gpudsp.pulse_detector(threshold=0.1, device=any_device)
    fft, sink = (
        gpudsp.pulse_fft(1e6, device=any_device),
        gpudsp.pdw_sink(f"/dev/fd/{writing}"),
    )
    for block in (detector, fft):
        block.set_max_output_buffer(0, 4096)
    os.close(writing)
    rows = []

    def read_late():
        with open(reading) as pipe:
            time.sleep(stall)
            rows.extend(itertools.islice(pipe, 200_001 if stall else 30_001))

    (reader := threading.Thread(target=read_late)).start()
    gpudsp.run(pulse_chain(source, detector, fft, sink))
    reader.join()
    assert [int(row.split(",")[0]) for row in rows[1:]] == list(
        range(0, 10 * sink.count(), 10)
    )
    if stall:
        assert sink.count() == 200_000
        assert detector.statistics().late_seconds > 0.25
        assert "behind the sample rate" in capfd.readouterr().err


def test_a_file_that_takes_longer_than_it_lasts_is_not_late(tmp_path, capfd):
    with (path := tmp_path / "a.cs8").open("wb") as file:
        file.truncate(1 << 30)
    for source in (
        gpudsp.iq_source(path, device="cpu"),
        blocks.file_source(2, str(path)),
    ):
        extractor = gpudsp.pdw_extractor(1e12, format="cs8", device="cpu")
        gpudsp.run(connected(source, extractor))
        assert (extractor.statistics().late_seconds, capfd.readouterr().err) == (0, "")


def test_two_hundred_starts_and_stops_hold_memory_steady(tmp_path, any_device):
    def usage():
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        threads, files = (
            len(os.listdir(f"/proc/self/{name}")) for name in ("task", "fd")
        )
        return np.array([pages * 4096, threads, files])

    PAIR.tofile(path := tmp_path / "a.cf32")
    for cycle in range(220):
        if cycle == 20:
            before = usage()
        source = gpudsp.iq_source(path, repeat=True, device=any_device)
        extractor = gpudsp.pdw_extractor(1e6, output=tmp_path / "a.h5", device=any_device)
        top_block = connected(source, extractor)
        top_block.start()
        wait_until(extractor.count)
        top_block.stop()
        top_block.wait()
    assert (usage() - before <= [32 << 20, 8, 0]).all(), usage() - before
