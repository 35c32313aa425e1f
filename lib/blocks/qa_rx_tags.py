# SPDX-License-Identifier: GPL-3.0-or-later
"""rx_time, rx_freq and rx_rate."""

from fractions import Fraction

import numpy as np
import pytest
from gnuradio import blocks, filter, gpudsp

from qa_support.flowgraphs import Capture, connected, pulse_chain, tagged_source
from qa_support.signals import FIXED, on_whole_samples, scene, spans, tone

SECOND = 10**9


def follow(folder, signal, tags, device, *between, call=None, **settings):
    detector = gpudsp.pulse_detector(device=device, **{**FIXED, **settings})
    if call:
        detector.set_max_noutput_items(call)
    chain, sink = (
        [tagged_source(signal, tags), *between],
        Capture(folder, gpudsp.pdw_dtype),
    )
    top_block = pulse_chain(
        chain[-1], detector, gpudsp.pulse_fft(1e6, 1e9, device=device), sink
    )
    if between:
        top_block.connect(*chain)
    gpudsp.run(top_block)
    return on_whole_samples(sink.data()), detector.statistics()


def pulses_at(length, *starts):
    return scene(length, [(start, tone(50)) for start in starts])


def nanoseconds(words):
    return words["toa_utc"].astype(np.int64).tolist()


def flags(words):
    return [gpudsp.flag_names(mask) for mask in words["flags"]]


@pytest.mark.parametrize("time", [(2, 0.0), 2.0])
def test_time_counts_from_its_tag(time, tmp_path, any_device):
    signal = pulses_at(2000, 500, 980, 1100)
    words, seen = follow(tmp_path, signal, [(1000, "rx_time", time)], any_device)
    assert np.isnat(words["toa_utc"][:2]).all()
    assert nanoseconds(words)[2] == 2_000_100_000
    assert spans(words) == [(500, 50), (980, 50), (1100, 50)]
    assert (words["toa_s"][2], words["pri_s"][2], seen.gaps) == (0.0011, 0.00012, 0)


@pytest.mark.parametrize("route", ["convert", "separator", "frames"])
def test_through_every_block(route, tmp_path, any_device):
    framing = {"fft_size": 256, "device": any_device}
    between = {
        "convert": lambda: [gpudsp.iq_convert("cf32", device=any_device)],
        "separator": lambda: [gpudsp.separator(margin=(1e-9, 1e9), **framing)],
        "frames": lambda: [
            gpudsp.stft(**framing),
            gpudsp.median_mask(margin=(1e-9, 1e9), **framing),
            gpudsp.istft(**framing),
        ],
    }[route]()
    tags = [(1001, "rx_time", (2, 0.0)), (5023, "rx_freq", 2e9), (9001, "rx_rate", 2e6)]
    words, _ = follow(
        tmp_path, pulses_at(12_000, 1101, 5000, 9101), tags, any_device, *between
    )
    assert spans(words) == [(1101, 50), (5000, 23), (5023, 27), (9101, 50)]
    assert nanoseconds(words) == [
        2_000_100_000,
        2_003_999_000,
        2_004_022_000,
        2_008_050_000,
    ]
    assert words["center_hz"].tolist() == [1e9, 1e9, 2e9, 2e9]


@pytest.mark.parametrize("call", [None, 7])
@pytest.mark.parametrize("threshold", [0.1, "auto"])
def test_a_gap_and_a_retune_end_a_pulse(threshold, call, tmp_path, any_device):
    tags = [
        (0, "rx_time", (1_800_000_000, 1e-9)),
        (20_020, "rx_time", (1_800_000_003, 0.020020001)),
        (40_030, "rx_freq", 2e9),
    ]
    signal = pulses_at(50_000, 100, 20_000, 30_000, 40_000, 45_000)
    words, seen = follow(
        tmp_path, signal, tags, any_device, call=call, threshold=threshold
    )
    starts = [100, 20_000, 20_020, 30_000, 40_000, 40_030, 45_000]
    assert spans(words) == list(zip(starts, [50, 20, 30, 50, 30, 20, 50], strict=True))
    assert flags(words) == ["", *["truncated|gap"] * 2, "", *["truncated|retune"] * 2, ""]
    assert np.isnan(words["pri_s"]).nonzero()[0].tolist() == [0, 2, 5]
    elapsed = [1000 * start + 3 * SECOND * (start >= 20_020) for start in starts]
    assert nanoseconds(words) == [1_800_000_000 * SECOND + 1 + own for own in elapsed]
    np.testing.assert_allclose(words["toa_s"], np.array(elapsed) / SECOND, rtol=1e-14)
    np.testing.assert_allclose(
        words["frequency_hz"] - 1e5, [1e9] * 5 + [2e9] * 2, atol=1e3
    )
    assert (seen.gaps, seen.retunes, seen.samples) == (1, 1, 50_000)


def test_tags_that_say_nothing_new_break_nothing(tmp_path, any_device):
    """A clock that is 20 ppm fast, as on each buffer of a radio with GPS."""
    tags = [(k, "rx_time", (5, k * 1.00002e-6)) for k in range(0, 200_000, 1000)]
    tags += [(3000, "rx_freq", 1e9), (3000, "rx_rate", 1e6), (3000, "burst", 1)]
    starts = range(980, 199_000, 1000)
    words, seen = follow(
        tmp_path, pulses_at(200_000, *starts), tags, any_device, threshold="auto"
    )
    assert (seen.gaps, seen.retunes, set(flags(words))) == (0, 0, {""})
    assert nanoseconds(words) == [5 * SECOND + 1000 * k + k // 1000 * 20 for k in starts]


def test_a_new_rate_moves_times_frequencies_and_widths(tmp_path, any_device):
    tags = [(0, "rx_time", (1, 0.0)), (1000, "rx_rate", 2e6), (3000, "rx_rate", 4e6)]
    signal = pulses_at(5000, 500, 1500, 2000, 3500)
    words, seen = follow(
        tmp_path, signal, tags, any_device, sample_rate=1e6, min_width="20us"
    )
    assert nanoseconds(words) == [SECOND + 1000 * us for us in (500, 1250, 1500)]
    np.testing.assert_allclose(words["toa_s"], [500e-6, 1250e-6, 1500e-6])
    np.testing.assert_array_equal(words["pri_s"], [np.nan, np.nan, 250e-6])
    np.testing.assert_allclose(words["frequency_hz"] - 1e9, [1e5, 2e5, 2e5], atol=500)
    assert (seen.retunes, seen.too_short) == (2, 1)


def test_nanoseconds_hold_after_a_year_at_an_awkward_rate(tmp_path, device):
    rate, lost = 61_440_001.0, 2 * 10**15
    tags = [
        (0, "rx_time", (1_800_000_000, 0.0)),
        (0, "rx_rate", rate),
        (50, "gpudsp_gap", lost),
    ]
    words, _ = follow(tmp_path, pulses_at(1000, 100), tags, device)
    since = round(Fraction(lost + 100) / Fraction(rate) * SECOND)
    assert (nanoseconds(words), flags(words)) == (
        [1_800_000_000 * SECOND + since],
        ["gap"],
    )


def test_a_clock_that_is_set_back(tmp_path, device):
    tags = [(0, "rx_time", (9, 0.0)), (1000, "rx_time", (0, 0.0))]
    words, seen = follow(tmp_path, pulses_at(2000, 500, 1500), tags, device)
    assert nanoseconds(words) == [9_000_500_000, 500_000]
    assert (words["toa_s"].tolist(), seen.gaps) == ([0.0005, 0.0015], 1)


@pytest.mark.parametrize(("seconds", "is_true"), [(12, False), (1_700_000_000, True)])
def test_now_yields_only_to_a_radio_that_knows_the_date(seconds, is_true, tmp_path):
    tags = [(0, "rx_time", (seconds, 0.0))]
    words, _ = follow(tmp_path, pulses_at(1000, 100), tags, "cpu", start_time="now")
    expected = np.datetime64(seconds, "s") if is_true else np.datetime64("now")
    assert abs(words["toa_utc"][0] - expected) < np.timedelta64(30, "s")


@pytest.mark.parametrize(
    ("key", "value"), [("rx_rate", 0.0), ("rx_time", "noon"), ("rx_freq", np.nan)]
)
def test_a_bad_tag_is_named(key, value):
    source = tagged_source(pulses_at(1000), [(7, key, value)])
    with pytest.raises(gpudsp.ParameterError, match=f"the {key} tag on sample 7"):
        gpudsp.run(connected(source, gpudsp.pdw_extractor(1e6)))


def test_a_radios_clock_that_is_set_later(tmp_path):
    tags = [(0, "rx_time", (5, 0.0)), (1000, "rx_time", (1_800_000_000, 0.0))]
    words, _ = follow(tmp_path, pulses_at(2000, 1100), tags, "cpu", start_time="now")
    assert nanoseconds(words) == [1_800_000_000 * SECOND + 100_000]
    assert words["toa_s"][0] == 0.0011


def test_a_plain_number_is_not_as_exact_as_a_tuple(tmp_path):
    tags = [(k, "rx_time", 1.8e9 + k / 20e6) for k in range(0, 100_000, 5000)]
    _, seen = follow(tmp_path, pulses_at(100_000), [(0, "rx_rate", 20e6), *tags], "cpu")
    assert seen.gaps == 0


@pytest.mark.parametrize("tagged_rate", [4e6, 1e6])
def test_behind_a_filter_that_shifts_and_decimates(tagged_rate, tmp_path, capfd):
    signal = scene(40_000, [(start, tone(200, 0.15)) for start in (4000, 8000, 30_000)])
    tags = [
        (0, "rx_rate", tagged_rate),
        (0, "rx_freq", 999.5e6),
        (20_000, "rx_freq", 1999.5e6),
    ]
    tags += [(k, "rx_time", (7, k / 4e6)) for k in range(0, 40_000, 1001)]
    shift = filter.freq_xlating_fir_filter_ccf(4, [1.0], 0.5e6, 4e6)
    words, seen = follow(tmp_path, signal, tags, "cpu", shift)
    np.testing.assert_allclose(words["frequency_hz"] - 1e5, [1e9, 1e9, 2e9], atol=500)
    assert (words["pri_s"][1], seen.gaps, capfd.readouterr().err) == (1e-3, 0, "")


def test_a_tag_that_contradicts_a_parameter_is_mentioned(tmp_path, capfd):
    follow(tmp_path, pulses_at(1000), [(0, "rx_rate", 2e6)], "cpu")
    assert "rx_rate is 2000000, which wins over" in capfd.readouterr().err


@pytest.mark.parametrize("route", ["filter", "keep_one", "vectors"])
def test_behind_blocks_that_shift_nothing(route, tmp_path):
    step, *between = {
        "filter": lambda: [4, filter.fir_filter_ccf(4, [1.0])],
        "keep_one": lambda: [4, blocks.keep_one_in_n(8, 4)],
        "vectors": lambda: [
            1,
            blocks.stream_to_vector(8, 1024),
            blocks.vector_to_stream(8, 1024),
        ],
    }[route]()
    signal = np.repeat(pulses_at(20_480, 1000, 2000, 15_000), step)
    tags = [(0, "rx_rate", step * 1e6), (10_240 * step, "rx_freq", 2e9)]
    tags += [
        (k, "rx_time", (7, k / (step * 1e6))) for k in range(0, len(signal) - 2000, 1501)
    ]
    words, seen = follow(tmp_path, signal, tags, "cpu", *between)
    assert words["center_hz"].tolist() == [1e9, 1e9, 2e9]
    assert (words["pri_s"][1], seen.gaps, seen.retunes) == (1e-3, 0, 1)


@pytest.mark.parametrize(("shifts", "center"), [(True, 3e9), (False, 1e9)])
def test_a_setter_beats_a_radios_tag_only_behind_a_shift(shifts, center, tmp_path):
    source = tagged_source(pulses_at(1000, 100), [(0, "rx_freq", 1e9)])
    extractor, sink = (
        gpudsp.pdw_extractor(1e6, 1e9, **FIXED),
        Capture(tmp_path, gpudsp.pdw_dtype),
    )
    extractor.set_center(3e9)
    gpudsp.run(connected(source, *[blocks.rotator_cc(0.1)] * shifts, extractor, sink))
    assert sink.data()["center_hz"].tolist() == [center]
