# SPDX-License-Identifier: GPL-3.0-or-later
"""What is said of each emitter, against the truth."""

import numpy as np
import pytest
from gnuradio import gpudsp

from qa_support.emitter_scenes import Emitter, Receiver, observe

WIDTH, FREQUENCY = 5e-6, 3.001e9
SLIDE = list(np.linspace(1e-3, 1.8e-3, 24))


def sorted_alone(levels, channels=(FREQUENCY,), seconds=6, **changes):
    emitter = Emitter(levels, WIDTH, list(channels), **changes)
    scene = observe([emitter], seconds, Receiver(), np.random.default_rng(60))
    found, (summary,) = gpudsp.arrays.emitters(scene.pdws)
    return scene, found, summary


@pytest.mark.parametrize(
    ("kind", "levels"),
    [
        ("fixed", [1e-3]),
        ("staggered", [1e-3, 1.01e-3]),
        ("staggered", [0.7e-3, 1.3e-3, 0.9e-3]),
        ("staggered", [0.8e-3, 1.6e-3, 1.6e-3]),
        ("staggered", [x * 1e-4 for x in (7, 12, 9, 13, 8, 11, 10, 12.5)]),
        ("sliding", SLIDE),
        ("sliding", SLIDE + SLIDE[-2:0:-1]),
    ],
)
def test_repeating_pris(kind, levels):
    scene, _, summary = sorted_alone(levels)
    times = scene.pdws["toa_s"][scene.labels == 1]
    assert summary.pri_kind == kind
    assert summary.pri_levels_s == pytest.approx(levels, rel=1e-4)
    assert summary.pri_s == pytest.approx(np.mean(levels), rel=1e-5)
    extremes = (summary.pri_min_s, summary.pri_max_s)
    assert extremes == pytest.approx((min(levels), max(levels)), rel=1e-4)
    frame = np.nan if kind == "fixed" else sum(levels)
    assert summary.frame_s == pytest.approx(frame, rel=1e-5, nan_ok=True)
    assert summary.pulses == pytest.approx(len(times), abs=3)
    assert summary.missed == pytest.approx(scene.missed[0], abs=3)
    assert (summary.first_s, summary.last_s) == (times[0], times[-1])
    assert summary.width_s == pytest.approx(WIDTH, rel=1e-3)
    assert summary.duty == pytest.approx(WIDTH / np.mean(levels), rel=1e-3)
    assert summary.frequencies_hz == pytest.approx([FREQUENCY], abs=2e3)
    assert f"{kind} PRI" in repr(summary)


@pytest.mark.parametrize("on_grid", [False, True])
@pytest.mark.parametrize("jitter", [0.02, 0.2])
def test_jitter(jitter, on_grid):
    scene, _, summary = sorted_alone([1e-3], jitter=jitter, on_grid=on_grid)
    assert (summary.pri_kind, summary.pri_levels_s) == ("jittered", [])
    assert summary.pri_s == pytest.approx(1e-3, rel=0.005)
    assert summary.pri_max_s - summary.pri_min_s == pytest.approx(2e-3 * jitter, rel=0.3)
    assert summary.missed == pytest.approx(scene.missed[0], rel=0.03)
    assert np.isnan(summary.frame_s)


def test_a_slide_of_too_many_steps_to_list():
    levels = list(np.linspace(1e-3, 1.5e-3, 300))
    scene, _, summary = sorted_alone(levels)
    assert (summary.pri_kind, summary.pri_levels_s) == ("sliding", [])
    assert summary.frame_s == pytest.approx(sum(levels), rel=0.01)
    assert summary.missed == pytest.approx(scene.missed[0], rel=0.03)


@pytest.mark.parametrize(("pulses", "pause"), [(8, 6), (5, 3), (16, 10)])
def test_a_pause_of_whole_pris_between_groups_is_no_loss(pulses, pause):
    levels = [1e-3] * (pulses - 1) + [pause * 1e-3]
    scene, _, summary = sorted_alone(levels)
    assert summary.pri_kind == "staggered"
    assert sorted(summary.pri_levels_s) == pytest.approx(levels, rel=1e-3)
    assert summary.missed == pytest.approx(scene.missed[0], rel=0.05)


@pytest.mark.parametrize("levels", [[1e-3, 1.37e-3, 1.81e-3], SLIDE])
@pytest.mark.parametrize(("bursts", "frames"), [(2, 100), (10, 30), (12, 8)])
@pytest.mark.parametrize("missing", [0, 0.1])
def test_a_pattern_may_begin_anew_after_a_silence(levels, bursts, frames, missing):
    rng, emitter = np.random.default_rng(64), Emitter(levels, WIDTH, [FREQUENCY])
    receiver = Receiver(missing=missing, spurious=0)
    scenes = [
        observe([emitter], frames * sum(levels), receiver, rng) for _ in range(bursts)
    ]
    for scene, start in zip(scenes, rng.uniform(5, 6, bursts).cumsum(), strict=True):
        scene.pdws["toa_s"] += start
    (summary,) = gpudsp.arrays.emitters(np.hstack([each.pdws for each in scenes]))[1]
    assert summary.pri_levels_s == pytest.approx(levels, rel=1e-4)
    assert summary.missed == pytest.approx(sum(s.missed[0] for s in scenes), rel=0.03)


@pytest.mark.parametrize("levels", [[1e-5], [0.7e-4, 1.3e-4, 0.9e-4], SLIDE])
@pytest.mark.parametrize("rate", [50e6, np.nan])
def test_seconds_since_1970(levels, rate):
    scene, _, expected = sorted_alone(levels, seconds=3000 * levels[0])
    scene.pdws["toa_s"] += 1.7e9
    scene.pdws["sample_rate_hz"] = rate
    (summary,) = gpudsp.arrays.emitters(scene.pdws)[1]
    assert summary.pri_kind == expected.pri_kind
    assert summary.pri_levels_s == pytest.approx(levels, abs=3e-7)
    assert summary.missed == pytest.approx(scene.missed[0], rel=0.03)


def test_dwelling_on_a_few_pris_is_no_slide():
    summary = sorted_alone(list(np.repeat([1e-3, 1.25e-3, 1.12e-3], 150)))[2]
    assert (summary.pri_kind, summary.pri_levels_s) == ("", [])


@pytest.mark.parametrize(
    ("jitter", "brief_pri", "gaps"),
    [(0, 1.3e-3, False), (0, 1.008e-3, False), (0.05, 1.7e-3, False), (0, 1.7e-3, True)],
)
@pytest.mark.parametrize("brief_first", [False, True])
def test_the_mode_with_the_most_pulses_gives_the_pri(
    jitter, brief_pri, gaps, brief_first
):
    intervals = np.repeat([1e-3, brief_pri], [14_000, 5000])[:: -1 if brief_first else 1]
    pdws = np.zeros(len(intervals), gpudsp.pdw_dtype)
    scatter = np.random.default_rng(63).uniform(1 - jitter, 1 + jitter, len(pdws))
    pdws["toa_s"], pdws["width_s"] = np.cumsum(intervals * scatter), WIDTH
    pdws["emitter"] = 1
    pdws["flags"][np.flatnonzero(intervals == 1e-3)[::1400]] = gaps * gpudsp.GAP
    (summary,) = gpudsp.arrays.emitter_summaries(pdws)
    assert summary.pri_kind == ("jittered" if jitter else "fixed")
    # A change of under 1% within one batch passes for scatter, and pulls the mean.
    tolerance = jitter / 20 or (2e-4 if brief_pri < 1.01e-3 else 1e-4)
    assert summary.pri_s == pytest.approx(1e-3, rel=tolerance)
    assert summary.pri_levels_s == pytest.approx([] if jitter else [1e-3], rel=tolerance)
    assert summary.pri_min_s <= summary.pri_s <= summary.pri_max_s < 1.06e-3


def test_a_brief_start_does_not_describe_a_long_run_of_no_kind():
    levels = [1e-3] * 3000 + list(np.tile(np.repeat([1e-3, 1.25e-3, 1.12e-3], 150), 30))
    pdws = np.zeros(len(levels), gpudsp.pdw_dtype)
    pdws["toa_s"], pdws["emitter"] = np.cumsum(levels), 1
    assert gpudsp.arrays.emitter_summaries(pdws)[0].pri_kind == ""


def test_channels_and_bands():
    channels = FREQUENCY + 1e6 * np.array([0, 1, 2, 5, 9])
    hopper = sorted_alone([1e-3], channels)[2]
    assert hopper.frequencies_hz == pytest.approx(channels, abs=5e3)
    agile = sorted_alone([1e-3], channels, hop="agile")[2]
    assert agile.frequencies_hz == []
    for summary in (hopper, agile):
        band = (summary.frequency_min_hz, summary.frequency_max_hz)
        assert band == pytest.approx(channels[[0, -1]], abs=1e5)


def test_collisions_do_not_widen_the_band():
    emitters = [
        Emitter([1e-3], 2e-5, [FREQUENCY]),
        Emitter([1.371e-3], 3e-5, [FREQUENCY + 5e6]),
    ]
    scene = observe(emitters, 6, Receiver(collides=True), np.random.default_rng(62))
    collided = (scene.labels == 1) & (scene.pdws["width_s"] > 2.2e-5)
    scene.pdws["frequency_hz"][collided] += 2e6
    found, summaries = gpudsp.arrays.emitters(scene.pdws)
    summary = min(summaries, key=lambda each: each.width_s)
    assert np.sum(found["emitter"][collided] == summary.number) > 50
    assert summary.width_s == pytest.approx(2e-5, rel=1e-3)
    assert summary.frequency_max_hz < FREQUENCY + 2e5


def test_random_times_have_no_pri():
    pdws = sorted_alone([1e-3])[1]
    pdws = pdws[pdws["emitter"] == 1]
    pdws["toa_s"] = np.sort(np.random.default_rng(61).uniform(0, 6, len(pdws)))
    (summary,) = gpudsp.arrays.emitters(pdws)[1]
    assert (summary.pri_kind, summary.missed, summary.pri_levels_s) == ("", 0, [])
    assert np.isnan([summary.pri_s, summary.duty, summary.pri_min_s]).all()


def test_the_pri_column_stops_at_a_gap():
    pdws = sorted_alone([1e-3])[1]
    pdws["flags"][2000] = gpudsp.GAP
    found = gpudsp.arrays.emitters(pdws)[0]
    own = np.flatnonzero(found["emitter"])
    expected = np.diff(found["toa_s"][own], prepend=np.nan)
    expected[np.searchsorted(own, 2000)] = np.nan
    np.testing.assert_array_equal(found["emitter_pri_s"][own], expected)


def test_labelled_pdws_give_the_same_summaries():
    _, found, summary = sorted_alone([0.7e-3, 1.3e-3, 0.9e-3], seconds=40)
    (again,) = gpudsp.arrays.emitter_summaries(found)
    for name in gpudsp.EmitterSummary.FIELDS:
        assert getattr(again, name) == getattr(summary, name)
    found["emitter"] = np.where(found["emitter"], 7 + (found["toa_s"] > 10), 0)
    assert [each.number for each in gpudsp.arrays.emitter_summaries(found)] == [7, 8]
