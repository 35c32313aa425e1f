# SPDX-License-Identifier: GPL-3.0-or-later
"""The sorter as an array function, a block and a command."""

import csv
import os
from pathlib import Path

import numpy as np
import pytest
from gnuradio import blocks, gpudsp

from qa_support.commands import run
from qa_support.emitter_scenes import Emitter, Receiver, observe, random_scene, v_measure
from qa_support.flowgraphs import (
    Capture,
    connected,
    live_source,
    parse_csv,
    pulse_chain,
    stock_source,
    wait_until,
)

ITEM = gpudsp.pdw_dtype.itemsize
SCENE = random_scene(5, pulses=6000)


def blank(pdws):
    words = gpudsp.arrays.emitters(pdws)[0]
    words["emitter"], words["emitter_pri_s"] = 0, np.nan
    return words


WORDS = blank(SCENE.pdws)


def assert_same_labels(found, expected):
    assert expected["emitter"].any()
    for name in ("toa_s", "emitter", "emitter_pri_s"):
        np.testing.assert_array_equal(found[name], expected[name])


def test_arrays_that_users_hold():
    expected = gpudsp.arrays.emitters(WORDS)[0]
    assert not WORDS["emitter"].any()
    for pdws in (
        np.concatenate([WORDS[:100], WORDS[100:]]),
        np.repeat(WORDS, 2)[::2],
        np.frombuffer(WORDS.tobytes(), gpudsp.pdw_dtype),
        WORDS[["toa_s", "width_s", "frequency_hz", "sample_rate_hz"]],
        WORDS.view(np.recarray),
    ):
        found = gpudsp.arrays.emitters(pdws)[0]
        assert found.dtype == gpudsp.pdw_dtype
        assert_same_labels(found, expected)
    found, summaries = gpudsp.arrays.emitters(WORDS[:0])
    assert (len(found), summaries) == (0, [])


def test_without_a_rate_and_across_two_captures():
    pdws = np.concatenate([WORDS, WORDS])
    pdws["sample_rate_hz"] = np.nan
    found = gpudsp.arrays.emitters(pdws)[0]
    assert v_measure(np.tile(SCENE.labels, 2), found["emitter"]) > 0.95
    assert np.nanmin(found["emitter_pri_s"]) > 0


@pytest.mark.parametrize(
    ("pdws", "settings", "message"),
    [
        (np.zeros(5), {}, "structured array"),
        (WORDS[:6].reshape(2, 3), {}, "one dimension"),
        (WORDS[["toa_s", "width_s"]], {}, "no column frequency_hz"),
        (WORDS[::-1], {}, "sort them by toa_s"),
        (np.full(3, np.nan, SCENE.pdws.dtype), {}, "no row has a toa_s"),
        (WORDS, {"sort_window": 3}, "sort_window"),
        (WORDS, {"window": 100}, "no parameter is named 'window'"),
    ],
)
def test_bad_input(pdws, settings, message):
    with pytest.raises(gpudsp.ParameterError, match=message):
        gpudsp.arrays.emitters(pdws, **settings)


@pytest.mark.parametrize("name", ["toa_s", "width_s", "frequency_hz", "sample_rate_hz"])
def test_wild_values_spoil_only_their_own_pulses(name):
    pdws = WORDS.copy()
    wild = [np.nan, np.inf, -np.inf, 1e308, -1e308]
    pdws[name][50::97] = np.resize(wild, len(pdws[50::97]))
    labels = gpudsp.arrays.emitters(pdws)[0]["emitter"]
    assert v_measure(SCENE.labels, labels) > 0.93


@pytest.mark.parametrize("row", [0, 1000])
@pytest.mark.parametrize("arrival", [1e9, 1e15, -1e15])
@pytest.mark.parametrize("widening", [1, np.nan, 1e18])
def test_a_far_arrival_costs_later_times_no_digits(row, arrival, widening):
    pdws = WORDS.copy()
    pdws["toa_s"][row] = arrival
    pdws["width_s"][row] *= widening
    labelled = gpudsp.arrays.emitters(pdws)[0]
    assert v_measure(SCENE.labels, labelled["emitter"]) > 0.97
    later = labelled[row + 1 :]
    own = later[later["emitter"] == np.bincount(later["emitter"]).argmax()]
    np.testing.assert_allclose(own["emitter_pri_s"][1:], np.diff(own["toa_s"]), rtol=1e-6)


@pytest.mark.parametrize("chunk", [7, 1000, 100_000])
def test_the_block_gives_the_labels_of_the_function(chunk, tmp_path):
    source, sink = stock_source(tmp_path, WORDS), Capture(tmp_path, WORDS.dtype)
    source.set_max_noutput_items(chunk)
    sorter = gpudsp.emitter_sorter(sort_window=1000, max_wait="inf")
    gpudsp.run(connected(source, sorter, sink))
    expected, summaries = gpudsp.arrays.emitters(WORDS, sort_window=1000)
    assert_same_labels(sink.data(), expected)
    assert repr(sorter.emitters()) == repr(summaries)


def test_behind_a_pulse_fft_on_any_device(any_device, tmp_path):
    sorter, sink = gpudsp.emitter_sorter(max_wait="inf"), Capture(tmp_path, WORDS.dtype)
    fft = gpudsp.pulse_fft(10e6, device=any_device)
    source = gpudsp.pulse_source(emitters=4, duration=0.3, device="cpu")
    top_block = pulse_chain(source, gpudsp.pulse_detector(device=any_device), fft, sorter)
    top_block.connect(sorter, sink)
    gpudsp.run(top_block)
    assert_same_labels(sink.data(), gpudsp.arrays.emitters(sink.data())[0])
    assert len(sorter.emitters()) == 4


def test_a_stream_that_falls_quiet_or_trickles(tmp_path):
    sorter, sink = gpudsp.emitter_sorter(max_wait=0.05), Capture(tmp_path, WORDS.dtype)
    with live_source(ITEM) as (source, feed):
        top_block = connected(source, sorter, sink)
        top_block.start()
        feed(WORDS[:3000])
        wait_until(lambda: sink.count() == 3000)
        assert len(sorter.emitters()) == len(SCENE.emitters)
        rest = iter(WORDS[3000:].reshape(-1, 1))
        wait_until(lambda: feed(next(rest)) and sink.count() > 3100)
    top_block.wait()
    found = sink.data()["emitter"]
    assert v_measure(SCENE.labels[: len(found)], found) > 0.95


def test_stop_and_lock_lose_nothing(tmp_path):
    sorter = gpudsp.emitter_sorter(max_wait="inf")
    sink = gpudsp.pdw_sink(path := tmp_path / "out.npy")
    source = blocks.vector_source_b(WORDS.view(np.uint8), True, ITEM)
    throttle = blocks.throttle(ITEM, 5000)
    throttle.set_max_noutput_items(50)
    top_block = connected(source, throttle, sorter, sink)
    top_block.start()
    wait_until(lambda: sorter.nitems_read(0) > 500)
    assert sink.count() == 0
    top_block.lock()
    top_block.unlock()
    assert (before := sink.count()) > 500
    wait_until(lambda: sorter.nitems_read(0) > 500)
    top_block.stop()
    top_block.wait()
    found = gpudsp.read_pdws(path)
    assert len(found) > before + 500
    assert found["emitter"].any()


def test_memory_is_bounded_while_emitters_come_and_go(tmp_path):
    rng = np.random.default_rng(70)
    emitters = [
        Emitter([1e-3], rng.uniform(1e-6, 5e-5), [rng.uniform(0, 1e9)], alive=alive)
        for alive in (np.arange(600)[:, None] + [0, 1]) / 600
    ]
    words = blank(observe(emitters, 30, Receiver(spurious=1), rng).pdws)
    sorter = gpudsp.emitter_sorter()
    source = stock_source(tmp_path, words, repeat=True)
    top_block = connected(source, sorter, blocks.null_sink(ITEM))

    def resident_after(pulses):
        wait_until(lambda: sorter.nitems_read(0) > pulses)
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE")

    top_block.start()
    early, late = resident_after(300_000), resident_after(1_500_000)
    top_block.stop()
    top_block.wait()
    assert len(sorter.emitters()) > 5000
    assert late - early < 8e6


def test_the_command(tmp_path):
    recording, table = tmp_path / "scene.sigmf-data", tmp_path / "emitters.csv"
    run("gpudsp", "synth", recording, "--emitters=6", "--duration=0.5")
    outputs = ["-o", "-", "-o", tmp_path / "pulses.sigmf-data"]
    result = run("gpudsp", "pdw", recording, "--emitter-table", table, *outputs)
    assert result.returncode == 0, result.stderr
    found = parse_csv(result.stdout)
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert [int(row["pulses"]) for row in rows] == list(np.bincount(found["emitter"])[1:])
    kinds = ["fixed", "fixed", "fixed", "jittered", "sliding", "staggered"]
    assert sorted(row["pri_kind"] for row in rows) == kinds
    assert sum("|" in row["frequencies_hz"] for row in rows) == 1
    assert all(text in result.stderr for text in ("6 emitters", *kinds))
    annotated = gpudsp.read_pdws(tmp_path / "pulses.sigmf-meta")
    np.testing.assert_array_equal(annotated["emitter"], found["emitter"])

    before = recording.read_bytes()
    (link := tmp_path / "link.csv").hardlink_to(recording)
    meta = recording.with_suffix(".sigmf-meta")
    for source, bad in [
        (meta, recording),
        (recording, meta),
        (meta, link),
        (meta, tmp_path / "pulses.sigmf-meta"),
    ]:
        result = run("gpudsp", "pdw", source, "--emitter-table", bad, *outputs)
        assert (result.returncode, "also an input" in result.stderr) == (2, True)
    assert recording.read_bytes() == before
    result = run("gpudsp", "pdw", meta, "--emitter-table", tmp_path / "absent" / "a.csv")
    assert (result.returncode, "No such file" in result.stderr) == (1, True)
    assert "6 emitters" in run("gpudsp", "pdw", meta, "--sort-window=999").stderr


def test_an_extractor_that_does_not_sort_says_so():
    with pytest.raises(gpudsp.ParameterError, match="emitters is off"):
        gpudsp.pdw_extractor(1e6, device="cpu").emitters()


@pytest.mark.parametrize("name", ["nexus", "lacrosse", "waveman"])
def test_a_sensor_that_sends_data_is_one_emitter(name, recordings):
    pdws = gpudsp.arrays.pdws(np.fromfile(recordings / f"{name}.cu8", np.uint8), 250e3)
    (sensor,) = gpudsp.arrays.emitters(pdws)[1]
    assert sensor.pulses > 0.97 * len(pdws)


def test_eloran(recordings, tmp_path):
    extractor = gpudsp.pdw_extractor(
        recording=recordings / "eloran_qatar_iq.wav",
        output=tmp_path / "out.csv",
        preset="short",
        emitters=True,
    )
    gpudsp.run(connected(extractor))
    (chain,) = extractor.emitters()
    assert chain.frame_s == pytest.approx(88.30e-3, abs=0.005e-3)
    assert chain.pri_levels_s.count(pytest.approx(1e-3, rel=0.02)) == 7
    assert chain.pulses >= 1010
