# SPDX-License-Identifier: GPL-3.0-or-later
"""With no threshold given, the detector finds the floor and the DC offset itself."""

import json

import numpy as np
import pytest
from gnuradio import gpudsp

from qa_support import signals
from qa_support.signals import RATE, at_snr, chirp, scene, spans, tone

pdws = gpudsp.arrays.pdws


def assert_finds(pulses, signal, device, within=1, **settings):
    found = pdws(signal, RATE, device=device, **settings)
    assert len(found) == len(pulses)
    starts, widths = [at for at, _ in pulses], [len(samples) for _, samples in pulses]
    np.testing.assert_allclose(found["start_sample"], starts, rtol=0, atol=within)
    np.testing.assert_allclose(found["width_samples"], widths, rtol=0, atol=within)
    return found


def tones(starts, width, snr, seed=0):
    rng = np.random.default_rng(seed)
    return [(at, tone(width, rng.uniform(-0.45, 0.45), at_snr(snr))) for at in starts]


def each_recording(folder):
    """Name, format, stored samples and expected count."""
    for name, truth in json.loads((folder / "pulses.json").read_text()).items():
        kind = name.rpartition(".")[2]
        yield (
            name,
            kind,
            np.fromfile(folder / name, signals.FORMATS[kind][0]),
            truth["pulses"],
        )


# These also hold a second source's bursts, which the expected counts leave out.
TWO_SOURCES = ("shutter_close.cu8", "shutter_open.cu8")


@pytest.mark.parametrize("skipped", [0, 37, 77, 301])
def test_counts_on_real_recordings(skipped, recordings, device):
    """Skipping a few samples moves every cell, probe and frame."""
    for name, kind, stored, count in each_recording(recordings):
        threshold = "16dB" if name in TWO_SOURCES else None
        found = pdws(
            stored[2 * skipped :], RATE, format=kind, threshold=threshold, device=device
        )
        assert len(found) == count, name


@pytest.mark.parametrize("skipped", [0, 37, 77, 301])
def test_a_second_source_costs_no_expected_pulse(skipped, recordings, device):
    for name, kind, stored, count in each_recording(recordings):
        if name in TWO_SOURCES:
            found = pdws(stored[2 * skipped :], RATE, format=kind, device=device)
            assert np.count_nonzero(found["snr_db"] > 18) == count, name


@pytest.mark.parametrize("offset", [0.05j, 0.1, -0.2])
def test_counts_on_real_recordings_with_more_dc(offset, recordings, device):
    for name, kind, stored, count in each_recording(recordings):
        if name not in TWO_SOURCES:
            shifted = signals.decode(stored, kind) + np.complex64(offset)
            assert len(pdws(shifted, RATE, device=device)) == count, name


@pytest.mark.parametrize("interval", [61, 257, 1003])
def test_ten_sample_pulses_at_20_db(interval, device):
    pulses = tones(range(30, 2000 * interval, interval), 10, 20)
    assert_finds(pulses, scene(2000 * interval + 100, pulses), device)


def test_pulses_eight_samples_apart_stay_apart(device):
    bursts = range(500, 400_000, 2003)
    pulses = tones([at + 18 * k for at in bursts for k in range(12)], 10, 20)
    assert_finds(pulses, scene(403_000, pulses), device)


@pytest.mark.parametrize("width", [20, 100, 1000])
def test_a_weak_pulse_survives_a_strong_neighbour(width, device):
    starts = np.arange(500, 600_000, 3001)
    pulses = tones(starts, width, 35) + tones(starts + width + 50, width, 15)
    pulses.sort(key=lambda pulse: pulse[0])
    assert_finds(pulses, scene(603_000, pulses), device, within=4)


@pytest.mark.parametrize("seed", range(4))
def test_radar_scene_with_chirps_barker_codes_and_a_scanning_beam(seed, device):
    rng, pulses = np.random.default_rng(seed), []
    for number in range(400):
        beam = at_snr(14 + 24 * np.sinc(number % 100 / 12.5 - 4) ** 2)
        code = np.convolve(np.repeat(signals.BARKER_13, 10), [0.25, 0.5, 0.25], "same")
        shapes = [
            chirp(600, rng.uniform(-0.1, 0.1), 0.5, beam),
            code * tone(130, rng.uniform(-0.3, 0.3), beam),
            tone(40, rng.uniform(-0.4, 0.4), beam),
        ]
        pulses.append((number * 2500 + int(rng.integers(100, 1500)), shapes[number % 3]))
    assert_finds(pulses, scene(1_001_000, pulses, seed), device, within=4)


@pytest.mark.parametrize("gain", [10, 0.1])
@pytest.mark.parametrize("step", [200_000, 204_801])
def test_settles_after_a_20_db_gain_step(gain, step, device):
    pulses = tones(range(500, 600_000, 2000), 100, 18)
    signal = scene(600_000, pulses)
    signal[step:] *= gain
    starts = pdws(signal, RATE, device=device)["start_sample"]
    settled = step + 100_000
    expected = [at for at, _ in pulses if at > settled]
    assert len(starts[starts > settled]) == len(expected)
    np.testing.assert_allclose(starts[starts > settled], expected, rtol=0, atol=2)


def test_no_pulse_in_a_hundred_million_samples_of_noise(device):
    assert len(pdws(signals.noise(10**8), RATE, device=device)) == 0


@pytest.mark.parametrize("taps", [3, 6])
def test_no_pulse_in_smoothed_noise(taps, device):
    narrow = np.convolve(signals.noise(4_000_000), np.ones(taps, np.float32), "same")
    assert len(pdws(narrow, RATE, device=device)) == 0


def narrow_noise(count, seed, band, centre):
    spectrum = np.fft.fft(signals.noise(count, seed))
    spectrum[abs(np.fft.fftfreq(count) - centre) > band / 2] = 0
    return (np.fft.ifft(spectrum) / np.sqrt(band)).astype(np.complex64)


@pytest.mark.parametrize("centre", [0, 0.2])
@pytest.mark.parametrize("band", [0.5, 0.15, 0.05, 0.02])
@pytest.mark.parametrize("seed", range(3))
def test_noise_that_fills_only_part_of_the_band(seed, band, centre, device):
    count = 1 << 21
    signal = narrow_noise(count, seed, band, centre)
    pulses = [
        (at, tone(1000, centre, at_snr(25))) for at in range(3000, count - 1000, 100_000)
    ]
    assert_finds(pulses, signal + scene(count, pulses, rms=0), device)


@pytest.mark.parametrize("name", ["cu8", "cs8"])
@pytest.mark.parametrize("steps", [0.1, 0.25, 0.5, 1])
def test_noise_below_the_converters_step(name, steps, device):
    pulses = tones(range(3000, 500_000, 5000), 200, 25)
    stored = signals.encode(scene(500_000, pulses, rms=steps / 128), name)
    assert_finds(pulses, stored, device, format=name)


def test_a_dc_offset_is_followed_and_left_out_of_the_measurements(device):
    pulses = tones(range(500, 400_000, 2000), 100, 20)
    drift = np.linspace(0.15 - 0.1j, 0.16 - 0.1j, 400_000).astype(np.complex64)
    found = assert_finds(pulses, scene(400_000, pulses) + drift, device)
    assert found["snr_db"].mean() == pytest.approx(20, abs=0.5)


@pytest.mark.parametrize("offset", [0.05, 0.12, 0.25, 0.38])
@pytest.mark.parametrize("frequency", [1e-4, 1e-3, 0.01])
def test_pulses_near_the_centre_frequency_beside_a_dc_offset(frequency, offset, device):
    turns = np.exp(2j * np.pi * np.random.default_rng(0).random(400))
    pulses = [
        (200 + 1000 * k, tone(500, frequency, at_snr(25)) * turn)
        for k, turn in enumerate(turns)
    ]
    assert_finds(pulses, scene(400_000, pulses) + np.complex64(offset), device)


@pytest.mark.parametrize("offset", [0, 0.1])
@pytest.mark.parametrize("zeros", [1000, 8100, 50_000, 204_000])
def test_a_recording_that_begins_with_zeros(zeros, offset, device):
    pulses = tones(range(zeros + 500, zeros + 100_000, 2000), 100, 20)
    signal = scene(zeros + 100_000, pulses) + np.complex64(offset)
    signal[:zeros] = 0
    assert_finds(pulses, signal, device)


@pytest.mark.parametrize("amplitude", [0.03, 0.5])
@pytest.mark.parametrize("frequency", [0, 0.013])
@pytest.mark.parametrize(
    ("width", "interval"), [(5, 1000), (10, 1000), (100, 301), (20_000, 50_000)]
)
def test_pulses_without_any_noise(width, interval, frequency, amplitude, device):
    pulses = [
        (at, tone(width, frequency, amplitude)) for at in range(500, 150_000, interval)
    ]
    assert_finds(pulses, scene(200_000, pulses, rms=0), device, within=0)


@pytest.mark.parametrize("frequency", [1e-4, 3e-3, -0.2])
@pytest.mark.parametrize("start", [0, 3000, 100_000])
def test_a_pulse_that_outlasts_the_floors_window_stays_whole(start, frequency, device):
    pulses = [(start, tone(500_000, frequency, at_snr(20)))]
    found = assert_finds(pulses, scene(700_000, pulses), device)
    assert found["snr_db"][0] == pytest.approx(20, abs=1.5)


def test_a_long_pulse_at_the_centre_frequency_is_not_taken_for_dc(device):
    pulses = [(2000, tone(50_000, 0, at_snr(20))), (200_000, tone(300_000, 0, 0.5))]
    assert_finds(pulses, scene(600_000, pulses), device)


def test_high_duty(device):
    pulses = tones(range(200, 400_000, 1000), 800, 20)
    assert_finds(pulses, scene(400_100, pulses), device)


@pytest.mark.parametrize("snr", [20, 35])
@pytest.mark.parametrize(
    ("width", "gap"),
    [(10, 8), (12, 12), (20, 8), (50, 8), (100, 10), (800, 200), (1000, 50), (5000, 20)],
)
def test_a_dense_train_that_never_pauses(width, gap, snr, device):
    pulses = tones(range(5, 300_000 - width, width + gap), width, snr)
    found = assert_finds(pulses, scene(300_000, pulses), device, within=2)
    assert np.median(found["snr_db"]) == pytest.approx(snr, abs=2)


@pytest.mark.parametrize("snr", [20, 30])
@pytest.mark.parametrize(("width", "gap"), [(10, 8), (50, 8), (100, 20), (1000, 50)])
def test_a_dense_train_at_the_centre_frequency(width, gap, snr, device):
    starts = range(5, 300_000 - width, width + gap)
    pulses = [(at, tone(width, 0, at_snr(snr))) for at in starts]
    assert_finds(pulses, scene(starts[-1] + width + gap, pulses), device)


@pytest.mark.parametrize("frequency", [0, 0.001])
def test_long_weak_pulses_near_the_centre_are_not_taken_for_drift(frequency, device):
    pulses = [
        (at, tone(20_000, frequency, at_snr(12)))
        for at in range(30_000, 900_000, 100_000)
    ]
    assert_finds(pulses, scene(900_000, pulses), device, within=4)


@pytest.mark.parametrize("chip", [1, 2])
@pytest.mark.parametrize("repeats", [1, 15])
def test_phase_codes_without_any_noise(chip, repeats, device):
    code = 0.5 * np.repeat(np.tile(signals.BARKER_13, repeats), chip)
    pulses = [(at, code) for at in range(500, 199_000, 300 + len(code))]
    assert_finds(pulses, scene(200_000, pulses, rms=0), device, within=0)


@pytest.mark.parametrize(("length", "gain"), [(1, 100), (2, 10), (3, 30)])
def test_a_spike_on_a_pulse_leaves_the_pulse_whole(length, gain, device):
    pulses = tones(range(500, 600_000, 2001), 500, 20)
    for number, (_, samples) in enumerate(pulses):
        samples[100 + number :][:length] *= gain
    assert_finds(pulses, scene(601_000, pulses), device)


@pytest.mark.parametrize("width", [5, 6, 7])
def test_the_shortest_pulses_at_20_db(width, device):
    pulses = tones(range(500, 300_000, 1003), width, 20)
    assert_finds(pulses, scene(301_000, pulses), device)


def test_a_much_stronger_part_hides_the_rest_of_its_pulse(device):
    long, short = (5000, tone(1000, 0.1, at_snr(20))), (5400, tone(50, -0.2, at_snr(40)))
    assert_finds([short], scene(50_000, [long, short]), device)


def test_edges_lie_at_half_amplitude(device):
    ramp = np.linspace(0, 1, 401)
    envelope = np.concatenate([ramp, np.ones(3000), ramp[::-1]])
    signal = scene(40_000, [(10_000, envelope * tone(len(envelope)))], rms=1e-4)
    assert_finds([(10_200, np.empty(3402))], signal, device, within=2)


def test_a_height_above_the_floor_can_be_chosen(device):
    strong = tones(range(500, 100_000, 2000), 100, 22)
    weak = tones(range(1500, 100_000, 2000), 100, 12)
    signal = scene(100_000, strong + weak)
    assert_finds(strong, signal, device, threshold="17dB")
    assert len(pdws(signal, RATE, device=device)) == len(strong + weak)


@pytest.mark.parametrize("scale", [1e-4, 1e4])
def test_the_scale_of_the_samples_does_not_matter(scale, device):
    signal = signals.random_scene(200_000)
    scaled = pdws(signal * np.float32(scale), RATE, device=device)
    assert spans(scaled) == spans(pdws(signal, RATE, device=device))


@pytest.mark.parametrize("seed", range(6))
def test_both_devices_agree_where_the_outcome_is_marginal(seed, gpu):
    rng = np.random.default_rng(seed)
    signal = np.convolve(signals.noise(400_000, seed), np.hanning(3 + 4 * seed), "same")
    width, gap = rng.integers(5, 60, 2)
    pulses = tones(range(100_000, 300_000, width + gap), width, 12 + 4 * seed)
    signal += scene(400_000, pulses, rms=1e-3) + 0.01 * seed
    found = [spans(pdws(signal, RATE, device=device)) for device in ("cpu", gpu)]
    assert found[0] == found[1] != []


@pytest.mark.parametrize("above_db", [-3, 0.5, 3, 20])
def test_min_floor_never_lowers_the_threshold(above_db, device):
    narrow = narrow_noise(2_000_000, 0, 0.03, 0.015)
    narrow[1_000_000:][:500] += signals.tone(500, amplitude=1)
    [found] = pdws(narrow, RATE, min_floor=above_db - 40, device=device)
    assert found["snr_db"] == pytest.approx(40 - max(above_db, 0), abs=2)
