# SPDX-License-Identifier: GPL-3.0-or-later
"""Modulation, chirp rate, droop, overshoot and overlap, against generated truth."""

import numpy as np
import pytest
from gnuradio import gpudsp

from qa_support import signals
from qa_support.flowgraphs import Capture, connected, stock_source
from qa_support.shaped import (
    barker,
    code,
    linear_sweep,
    measure,
    pulse,
    rms_of,
    steps,
    train,
    trapezoid,
)

COUNT = 150


def between(rng, least, most):
    return np.exp(rng.uniform(np.log(least), np.log(most)))


def plain(rng):
    return between(rng, 12, 3000), None


def swept(rng):
    width = between(rng, 40, 3000)
    sweep = between(rng, 20 / width, 0.7)
    return width, linear_sweep(width, rng.choice([-1, 1]) * sweep)


def barker_of(chips):
    def make(rng):
        width = chips * between(rng, 4, 100)
        return width, barker(width, chips)

    return make


def random_code(phases, chips):
    def make(rng):
        width = chips * between(rng, 4, 20)
        return width, code(width, rng.integers(0, phases, chips) / phases)

    return make


def stepped(shuffled, continuous=True):
    def make(rng):
        count, dwell = rng.integers(3, 12), between(rng, 20, 200)
        frequencies = (np.arange(count) - count / 2) * min(
            rng.uniform(1, 3) / dwell, 0.05
        )
        order = rng.permutation(frequencies) if shuffled else frequencies
        return count * dwell, steps(count * dwell, order, continuous)

    return make


def curved(phase):
    def make(rng):
        width = between(rng, 200, 2000)
        return width, lambda t: phase(t / width - 0.5)

    return make


KINDS = {
    "tone": (plain, "none", 0),
    "chirp": (swept, "linear_fm", 0),
    **{f"barker {n}": (barker_of(n), "phase_coded", n) for n in (5, 7, 11, 13)},
    "binary code": (random_code(2, 127), "phase_coded", 127),
    "four phases": (random_code(4, 32), "phase_coded", 32),
    "staircase": (stepped(False), "frequency_stepped", 0),
    "shuffled steps": (stepped(True), "frequency_stepped", 0),
    "switched steps": (stepped(True, continuous=False), "frequency_stepped", 0),
    "sinusoidal fm": (curved(lambda u: np.sin(6 * np.pi * u)), "other", 0),
    "tapered sweep": (curved(lambda u: 15 * u**2 + 60 * u**4), "other", 0),
    "curved sweep": (curved(lambda u: 10 * u**3), "other", 0),
}


def pulses_of(make, count=COUNT, seed=0):
    rng = np.random.default_rng(seed)
    made = [make(rng) for _ in range(count)]
    return [(w, pulse(w, phase, frequency=rng.uniform(-0.1, 0.1))) for w, phase in made]


def names(found):
    return np.take(gpudsp.MODULATIONS, found["modulation"])


@pytest.mark.parametrize("snr", [20, 36])
@pytest.mark.parametrize("kind", KINDS)
def test_class_and_chips(kind, snr, device):
    make, name, chips = KINDS[kind]
    found, _ = measure(pulses_of(make), snr, intrapulse=True, device=device)
    assert np.mean((names(found) == name) & (found["chips"] == chips)) >= 0.98
    assert not found["flags"].any()
    np.testing.assert_array_equal(
        np.isfinite(found["chirp_rate_hz_s"]), names(found) == "linear_fm"
    )


@pytest.mark.parametrize(
    ("width", "sweep"),
    [(50, 0.4), (200, -0.1), (2000, 0.01), (5000, -0.8), (300_000, 0.3)],
)
def test_chirp_rate_within_one_percent(width, sweep, device):
    chirps = [(width, pulse(width, linear_sweep(width, sweep), frequency=0.05))]
    signal, _ = train(chirps * min(100, 600_000 // width))
    found = gpudsp.arrays.pdws(
        signal, 2e6, center=9e9, intrapulse=True, threshold=0.04, min_gap=8, device=device
    )
    np.testing.assert_allclose(found["chirp_rate_hz_s"], sweep / width * 4e12, rtol=0.01)


@pytest.mark.parametrize("kind", ["tone", "chirp", "barker 13"])
def test_clipping_gives_no_wrong_class(kind, device):
    make, name, _ = KINDS[kind]
    pulses = [own for own in pulses_of(make) if own[0] > 100]
    signal, _ = train(pulses, 50, rms=0.03)
    found = gpudsp.arrays.pdws(
        signals.encode(signal, "cs8"), 1, intrapulse=True, device=device
    )
    assert (found["flags"] == gpudsp.CLIPPED).all()
    assert np.mean(names(found) == name) > 0.5
    assert np.isin(names(found), [name, ""]).mean() > 0.97


def test_a_swing_of_phase_at_switching_on_is_no_modulation(device):
    swinging = [(200, pulse(200, lambda t: 0.6 * np.exp(-np.maximum(t, -2) / 3)))]
    found, _ = measure(swinging * 50, 30, intrapulse=True, device=device)
    assert set(names(found)) == {"none"}


@pytest.mark.parametrize("name", ["nexus", "lacrosse", "waveman", "oregon", "fineoffset"])
def test_on_off_keyed_recordings_are_unmodulated(name, recordings, device):
    samples = np.fromfile(recordings / f"{name}.cu8", np.uint8)
    found = gpudsp.arrays.pdws(samples, 250e3, intrapulse=True, device=device)
    assert np.mean(names(found) == "none") > 0.95
    assert not (found["flags"] & gpudsp.OVERLAP).any()


@pytest.mark.parametrize(("chip", "edge"), [(4, 4), (10, 10), (20, 16)])
def test_chips_that_take_in_the_edges(chip, edge, device):
    width, phase = 13 * chip - edge, barker(13 * chip, 13)
    coded = pulse(width, lambda t: phase(t + edge / 2), trapezoid(width, edge))
    found, _ = measure([(width, coded)] * 100, 30, intrapulse=True, device=device)
    assert (found["chips"] == 13).all()


def test_narrow_noise_is_neither_a_code_nor_an_overlap(device):
    def burst(t):
        white = signals.noise(len(t), int(t[0] % 1 * 1e6), 1)
        return trapezoid(150)(t) * np.convolve(white, np.hanning(9) / 1.7, "same")

    signal, _ = train([(150, burst)] * 200, 25)
    found = gpudsp.arrays.pdws(signal, 1, intrapulse=True, min_gap=40, device=device)
    assert np.mean(names(found) == "other") > 0.85


@pytest.mark.parametrize("apart", [0.02, 0.03, 0.18, 0.39])
def test_equal_pulses_at_once_under_default_detection(apart, device):
    """Slow beats come in pieces, some of which are flagged."""
    first, second = pulse(300), pulse(300, frequency=0.1 - apart)
    signal, arrivals = train([(350, lambda t: first(t) + second(t - 50))] * 50, 26)
    found = gpudsp.arrays.pdws(signal, 1, intrapulse=True, device=device)
    flagged = found["toa_s"][found["flags"] == gpudsp.OVERLAP]
    assert len(set(np.searchsorted(arrivals - 100, flagged))) == 50


def test_droop_near_the_limit_of_noise_is_unbiased(device):
    found, _ = measure([(68, pulse(68))] * 2000, intrapulse=True, device=device)
    droops = found["droop_pct"][np.isfinite(found["droop_pct"])]
    assert 100 < len(droops) < 1900
    assert abs(droops.mean()) < 1


def test_a_filtered_code_is_no_overlap(device):
    window = np.hanning(9) / 4
    sharp = pulse(130, barker(130, 13), frequency=0)
    filtered = [(130, lambda t: np.convolve(sharp(t), window, "same") * np.exp(1j * t))]
    found, _ = measure(filtered * 100, intrapulse=True, min_gap=8, device=device)
    assert (found["chips"] == 13).all()
    assert not found["flags"].any()


@pytest.mark.parametrize(
    ("ratio", "shared"), [(1, 1), (1, 0.5), (0.5, 1), (0.5, 0.3), (0.3, 0.6)]
)
@pytest.mark.parametrize("sweep", [0, 0.08])
def test_two_at_once_are_flagged(ratio, shared, sweep, device):
    rng = np.random.default_rng(5)

    def pair():
        width, apart = between(rng, 150, 1000), rng.uniform(0.1, 0.4)
        first = pulse(width, frequency=-0.1)
        second = pulse(width, linear_sweep(width, sweep), frequency=apart - 0.1)
        delay = width * (1 - shared)
        return width + delay, lambda t: first(t) + ratio * second(t - delay)

    found, _ = measure(
        [pair() for _ in range(100)],
        26,
        intrapulse=True,
        threshold=0.035,
        min_gap=10,
        device=device,
    )
    flagged = found[found["flags"] == gpudsp.OVERLAP]
    assert len(flagged) >= 98
    assert not flagged["modulation"].any()
    assert np.isnan([flagged[name] for name in ("top_dbfs", "rise_s", "droop_pct")]).all()


@pytest.mark.parametrize(
    ("droop", "overshoot"), [(0, 0), (20, 0), (-10, 0), (0, 25), (10, 12)]
)
def test_droop_and_overshoot(droop, overshoot, device):
    def envelope(t):
        bump = overshoot / 100 * np.exp(-(((t - 8) / 5) ** 2))
        return trapezoid(400)(t) * (1 - droop / 100 * t / 400 + bump)

    found, _ = measure(
        [(400, pulse(400, envelope=envelope))] * 50,
        30,
        rms=0.004,
        intrapulse=True,
        device=device,
    )
    assert rms_of(found["droop_pct"] - droop) < 0.6
    assert rms_of(found["overshoot_pct"] - overshoot) < 1.5
    assert not found["flags"].any()


def test_what_noise_hides_is_empty(device):
    noisy, _ = measure([(30, pulse(30))] * 50, 17, intrapulse=True, device=device)
    assert np.isnan([noisy["droop_pct"], noisy["overshoot_pct"]]).all()
    wide = [(400, pulse(400, linear_sweep(400, 0.5)))] * 50
    weak, _ = measure(wide, 6, preset="weak", intrapulse=True, device=device)
    assert not weak["modulation"].any()
    tiny, _ = measure([(5, pulse(5))] * 50, 30, intrapulse=True, device=device)
    assert not tiny["modulation"].any()


def test_the_setting_changes_nothing_else(device):
    signal, _ = train(
        [own for make, _, _ in KINDS.values() for own in pulses_of(make, 3)]
    )
    without = gpudsp.arrays.pdws(signal, 1, device=device)
    found = gpudsp.arrays.pdws(signal, 1, intrapulse=True, device=device).copy()
    assert found["modulation"].all()
    for name in ("modulation", "chips"):
        found[name] = 0
    for name in ("chirp_rate_hz_s", "droop_pct", "overshoot_pct"):
        found[name] = np.nan
    for name in found.dtype.names:
        np.testing.assert_array_equal(found[name], without[name], err_msg=name)


@pytest.mark.parametrize("seed", range(3))
def test_noise_and_damage_are_survived(seed, device):
    rng = np.random.default_rng(seed)
    signal = signals.noise(200_000, seed, 0.1) * np.repeat(
        10 ** rng.uniform(-1, 1, 4000), 50
    )
    signal[rng.integers(0, len(signal), 200)] = rng.choice(
        [np.nan, np.inf, 1e19, 1e-30, 0], 200
    )
    found = gpudsp.arrays.pdws(
        signal, 1, threshold=0.1, min_width=1, min_gap=3, intrapulse=True, device=device
    )
    assert len(found) > 1000
    assert np.isfinite([found["toa_s"], found["width_s"]]).all()
    assert np.isin(names(found), ["", "other"]).mean() > 0.97


def test_blocks_agree_with_the_cpu_array(any_device, tmp_path):
    signal, _ = train(
        [own for make, _, _ in KINDS.values() for own in pulses_of(make, 10)], 30
    )
    settings = {"intrapulse": True, "reference_level": 3}
    sink = Capture(tmp_path, gpudsp.pdw_dtype)
    extractor = gpudsp.pdw_extractor(1e6, device=any_device, **settings)
    gpudsp.run(connected(stock_source(tmp_path, signal), extractor, sink))
    signals.assert_same_pdws(
        sink.data(), gpudsp.arrays.pdws(signal, 1e6, device="cpu", **settings)
    )
