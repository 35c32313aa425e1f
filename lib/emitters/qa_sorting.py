# SPDX-License-Identifier: GPL-3.0-or-later
"""Which pulses are put together, in scenes that each hold one difficulty."""

import numpy as np
import pytest
from gnuradio import gpudsp

from qa_support.emitter_scenes import Emitter, Receiver, observe, v_measure

MHZ = 3e9 + 1e6 * np.arange(-20, 21)
HOME, CHANNELS = [MHZ[21]], list(MHZ[23:31])
PLAIN = Emitter([1e-3], 5e-6, HOME)
STAGGER = Emitter([0.7e-3, 0.9e-3, 1.13e-3], 2e-6, [MHZ[15]])


def twin(*levels, **changes):
    return Emitter(list(levels), 5e-6, HOME, **changes)


def hopper(channels=CHANNELS, width=9e-6, levels=(0.83e-3,), **changes):
    return Emitter(list(levels), width, channels, **changes)


def scene_of(emitters, seconds=3, **receiver):
    return observe(emitters, seconds, Receiver(**receiver), np.random.default_rng(50))


def assert_sorted(scene, least=0.99, **settings):
    found, summaries = gpudsp.arrays.emitters(scene.pdws, **settings)
    assert len(summaries) == len(scene.emitters)
    assert v_measure(scene.labels, found["emitter"]) >= least


OTHERS = {
    "a twin": [twin(1.371e-3)],
    "a twin 1% slower": [twin(1.0103e-3)],
    "a twin at twice the PRI": [twin(2e-3)],
    "a twin at 3/2 of the PRI": [twin(1.5e-3)],
    "a twin 100 times slower": [twin(103.7e-3)],
    "a staggered twin": [twin(1.21e-3, 1.57e-3, 1.03e-3)],
    "a twin that starts late": [twin(1.371e-3, alive=(0.6, 1))],
    "three twins": [twin(1.371e-3), twin(0.773e-3), twin(2.219e-3)],
    "a hopper": [hopper()],
    "a hopper on two channels": [hopper(CHANNELS[:2])],
    "a hopper on 40 channels": [hopper(list(MHZ[:40] + 5e5))],
    "a hopper that goes round": [hopper(hop="cyclic")],
    "a hopper that dwells": [hopper(hop="dwell")],
    "a jittered hopper": [hopper(jitter=0.2)],
    "a staggered hopper": [hopper(levels=(1e-3, 1.2e-3, 0.85e-3))],
    "two hoppers on the same channels": [hopper(), hopper(levels=(1.13e-3,))],
    "a hopper across a twin": [hopper(list(MHZ[18:24]), width=5e-6)],
    "an agile emitter": [hopper([MHZ[5], MHZ[35]], width=5e-6, hop="agile")],
    "the same PRI and width elsewhere": [Emitter([1e-3], 5e-6, [MHZ[30]])],
    "a slide": [Emitter(list(np.linspace(1e-3, 2.5e-3, 30)), 9e-6, HOME)],
    "a wide stagger": [Emitter([0.3e-3, 1.9e-3, 0.8e-3, 1.2e-3], 9e-6, HOME)],
}


@pytest.mark.parametrize("name", OTHERS)
def test_beside(name):
    assert_sorted(scene_of([PLAIN, STAGGER, *OTHERS[name]]))


def test_twins_that_both_jitter():
    # Their pulses often come too close to be told apart. Unparted, they score 0.8.
    pair = [twin(1e-3, jitter=0.08), twin(1.43e-3, jitter=0.05)]
    assert_sorted(scene_of([*pair, STAGGER, hopper()]), least=0.92)


@pytest.mark.parametrize(
    "receiver",
    [
        {"rate": 4e6, "interpolates": False},
        {"frequency_error": 2e5, "width_error": 0.06, "outliers": 0.01},
        {"frequency_error": 0, "width_error": 0, "toa_error": 0, "spurious": 0},
        {"collides": True},
        {"missing": 0.35},
        {"spurious": 1},
    ],
    ids=str,
)
def test_receivers(receiver):
    emitters = [PLAIN, twin(1.371e-3), STAGGER, hopper()]
    assert_sorted(scene_of(emitters, **receiver), least=0.98)


@pytest.mark.parametrize("scale", [2.0**-9, 2.0**12])
def test_labels_do_not_depend_on_the_time_scale(scale):
    scene = scene_of([PLAIN, twin(1.371e-3), STAGGER, hopper()])
    scaled = scene.pdws.copy()
    for name in ("toa_s", "width_s"):
        scaled[name] *= scale
    for name in ("frequency_hz", "sample_rate_hz"):
        scaled[name] /= scale
    labels = [gpudsp.arrays.emitters(pdws)[0]["emitter"] for pdws in (scene.pdws, scaled)]
    np.testing.assert_array_equal(*labels)


def test_a_few_dozen_pulses():
    scene = scene_of([PLAIN, twin(1.371e-3), STAGGER], seconds=0.02)
    assert len(scene.pdws) < 60
    assert_sorted(scene, least=0.95)


@pytest.mark.parametrize("window", [512, 16384])
def test_numbers_last_from_window_to_window(window):
    scene = scene_of([PLAIN, twin(1.371e-3), STAGGER, hopper()], seconds=15)
    assert_sorted(scene, sort_window=window)


def test_emitters_that_scan_keep_their_numbers():
    scene = scene_of([PLAIN, twin(1.371e-3), STAGGER, hopper()], seconds=100)
    turns = scene.pdws["toa_s"] / np.array([0.01, 0.71, 0.93, 0.57, 1.3])[scene.labels]
    is_heard = turns % 1 < 0.1
    scene.pdws, scene.labels = scene.pdws[is_heard], scene.labels[is_heard]
    assert_sorted(scene)


def test_a_hopper_that_stays_longer_than_a_window():
    scene = scene_of([PLAIN, STAGGER, hopper(CHANNELS[:1])], seconds=12)
    hops = np.floor(scene.pdws["toa_s"] / 2.5) * (scene.labels == 3)
    scene.pdws["frequency_hz"] += 2e6 * hops
    assert_sorted(scene, sort_window=4096)


def test_round_pris_at_one_width_are_no_hopper():
    others = [
        Emitter(levels, 5e-6, [MHZ[place]])
        for place, levels in ((3, [1e-3]), (6, [0.5e-3]), (9, [1e-3, 1.2e-3, 1.4e-3]))
    ]
    assert_sorted(scene_of([PLAIN, *others, hopper(width=5e-6, levels=[2e-3])]))


def test_an_emitter_with_a_thousandth_of_the_pulses():
    scene = scene_of([PLAIN, STAGGER, Emitter([0.5], 9e-6, [MHZ[30]])], seconds=30)
    labels = gpudsp.arrays.emitters(scene.pdws)[0]["emitter"]
    assert np.mean(labels[scene.labels == 3] == 3) > 0.9


def test_noise_makes_no_emitter():
    scene = scene_of([PLAIN, STAGGER], spurious=10)
    found, summaries = gpudsp.arrays.emitters(scene.pdws[scene.labels == 0])
    assert summaries == []
    assert not found["emitter"].any()
    assert np.isnan(found["emitter_pri_s"]).all()


def test_min_pulses():
    pdws = scene_of([PLAIN], seconds=0.008, missing=0, spurious=0).pdws
    assert len(gpudsp.arrays.emitters(pdws, min_pulses=len(pdws))[1]) == 1
    assert gpudsp.arrays.emitters(pdws, min_pulses=len(pdws) + 1)[1] == []


def test_pulses_with_spoilt_values_are_placed_by_time():
    scene = scene_of([PLAIN, twin(1.371e-3)], spurious=0)
    pdws = gpudsp.arrays.emitters(scene.pdws)[0]
    pdws["frequency_hz"][10::50] = np.nan
    pdws["width_s"][30::50] /= 3
    pdws["flags"][30::50] = gpudsp.TRUNCATED
    pdws["toa_s"][45::50] = np.nan
    labels = gpudsp.arrays.emitters(pdws)[0]["emitter"]
    assert not labels[45::50].any()
    for spoilt in (slice(10, None, 50), slice(30, None, 50)):
        assert v_measure(scene.labels[spoilt], labels[spoilt]) > 0.85
