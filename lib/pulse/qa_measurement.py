# SPDX-License-Identifier: GPL-3.0-or-later
"""Each PDW column against theory or a NumPy reference."""

import json

import numpy as np
import pytest
from gnuradio import gpudsp

from qa_support import signals
from qa_support.signals import FIXED, RATE, at_snr, chirp, scene, spans, tone

pdws = gpudsp.arrays.pdws


def train(shapes, gap=300, **scene_settings):
    starts = np.cumsum([gap] + [len(shape) + gap for shape in shapes])
    return scene(
        starts[-1], list(zip(starts[:-1], shapes, strict=True)), **scene_settings
    )


def test_times_and_levels(device):
    signal = signals.random_scene(300_000)
    found = pdws(signal, RATE, device=device, **FIXED)
    pulses = [
        signal[at : at + width].astype(complex) for at, width in signals.runs(signal)
    ]
    power = np.array([np.mean(np.abs(pulse) ** 2) for pulse in pulses])
    np.testing.assert_allclose(
        found["toa_s"] * RATE, found["start_sample"] - 0.5, atol=0.1, rtol=0
    )
    np.testing.assert_allclose(found["width_s"] * RATE, found["width_samples"], atol=0.2)
    np.testing.assert_allclose(
        found["amplitude"], [np.abs(p).mean() for p in pulses], 1e-5
    )
    np.testing.assert_allclose(found["power_dbfs"], 10 * np.log10(power), atol=1e-3)
    np.testing.assert_allclose(found["snr_db"], 10 * np.log10(power) + 40, atol=1)
    assert not found["flags"].any()


def test_pri_runs_from_the_previous_reported_pulse(device):
    pulses = [(100, tone(3)), (1000, tone(50)), (1500, tone(4)), (2000, tone(50))]
    pulses += [(2500, tone(900)), (4000, tone(50))]
    found = pdws(scene(5000, pulses), RATE, max_width=100, device=device, **FIXED)
    np.testing.assert_allclose(found["pri_s"] * RATE, [np.nan, 1000, 2000], atol=0.1)


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize("width", [10, 16, 33, 100, 512, 1025, 4000])
def test_tone_frequency_is_near_the_cramer_rao_bound(width, side, device):
    truth = side * np.random.default_rng(width).uniform(0, 0.47, 400)
    signal = train([tone(width, f, at_snr(15)) for f in truth], gap=max(300, width))
    found = pdws(signal, RATE, center=1e9, device=device)
    error = (found["frequency_hz"] - 1e9) / RATE - truth
    bound = np.sqrt(6 / (10**1.5 * width * (width**2 - 1))) / (2 * np.pi)
    assert np.sqrt(np.mean(error**2)) < 1.3 * bound


@pytest.mark.parametrize("centre", [0.05, 0.3])
def test_a_dc_offset_does_not_take_a_long_chirps_place(centre, device):
    signal = train([chirp(20_000, centre, 0.2)]) + np.complex64(0.02)
    [found] = pdws(signal, 1, device=device, **FIXED)
    assert found["frequency_hz"] == pytest.approx(centre, abs=0.004)
    assert found["bandwidth_hz"] == pytest.approx(0.2, rel=0.1)


def test_tones_at_the_centre_and_the_edges_of_the_band(device):
    truth = [0, 1e-4, -1e-4, 0.499, -0.499]
    found = pdws(
        train([tone(100, f) for f in truth], rms=0), RATE, device=device, **FIXED
    )
    np.testing.assert_allclose(found["frequency_hz"] / RATE, truth, atol=1e-6)
    np.testing.assert_allclose(found["bandwidth_hz"], 1.2067 * RATE / 100, rtol=1e-4)


@pytest.mark.parametrize("snr", [18, 40])
@pytest.mark.parametrize(
    ("width", "sweep"),
    [(128, 0.8), (200, 0.5), (1000, 0.1), (1024, -0.1), (4000, 0.025), (70_000, 0.3)],
)
def test_chirp_centre_and_bandwidth(width, sweep, snr, device):
    room = 0.48 - abs(sweep) / 2
    centres = np.random.default_rng(width).uniform(
        -room, room, 10 if width > 4000 else 100
    )
    shapes = [chirp(width, centre, sweep, at_snr(snr)) for centre in centres]
    found = pdws(train(shapes, gap=max(300, width)), RATE, device=device)
    np.testing.assert_allclose(
        found["frequency_hz"] / RATE, centres, atol=0.02 * abs(sweep)
    )
    np.testing.assert_allclose(found["bandwidth_hz"] / RATE, abs(sweep), rtol=0.1)


def test_a_band_that_crosses_the_edge_of_the_spectrum(device):
    found = pdws(train([chirp(2000, 0.48, 0.1)]), RATE, device=device)
    assert found["frequency_hz"] / RATE == pytest.approx([0.48], abs=0.002)
    assert found["bandwidth_hz"] / RATE == pytest.approx([0.1], rel=0.1)


def test_a_barker_code_has_its_carrier_and_about_its_chip_rate(device):
    code = np.repeat(signals.BARKER_13, 20) * tone(260, -0.2)
    found = pdws(train([code]), RATE, device=device)
    assert found["frequency_hz"] / RATE == pytest.approx([-0.2], abs=0.002)
    assert found["bandwidth_hz"] / RATE == pytest.approx([1 / 20], rel=0.25)


def test_a_single_sample_has_no_frequency(device):
    signal = scene(100, [(20, tone(1)), (50, tone(2, 0.2))], rms=0)
    found = pdws(signal, 1, threshold=0.1, min_width=1, device=device)
    np.testing.assert_allclose(found["frequency_hz"], [np.nan, 0.2], atol=1e-5)


@pytest.mark.parametrize("threshold", [0.1, "auto"])
@pytest.mark.parametrize("name", ["sc16q11", "cs16", "cs8", "cu8", "cf32"])
def test_cut_and_clipped_pulses_are_flagged(name, threshold, device):
    pulses = [
        (0, tone(60)),
        (9000, tone(100, amplitude=0.9)),
        (20_000, tone(100, 0.11, 3)),
    ]
    signal = scene(40_000, [*pulses, (39_950, tone(100))])
    clipped = np.clip(signal.view(np.float32), -1, 2047 / 2048).view(np.complex64)
    stored = signals.encode(clipped, name)
    found = pdws(stored, RATE, format=name, threshold=threshold, device=device)
    assert spans(found) == [(0, 60), (9000, 100), (20_000, 100), (39_950, 50)]
    names = [gpudsp.flag_names(flags) for flags in found["flags"]]
    assert names == ["truncated", "", "clipped", "truncated"]
    assert found["frequency_hz"][2] / RATE == pytest.approx(0.11, abs=1e-3)


@pytest.mark.parametrize("threshold", [0.1, "auto"])
@pytest.mark.parametrize("poison", [np.nan, np.inf, -np.inf, 1e30])
def test_nonfinite_samples_spoil_only_their_own_pulse(poison, threshold, device):
    signal = train([tone(100)] * 50, gap=1900)
    clean = pdws(signal, RATE, threshold=threshold, device=device)
    victim = clean["start_sample"][20]
    signal[victim + 40] = poison
    signal[500::2000] = poison
    found = pdws(signal, RATE, threshold=threshold, device=device)

    own = (found["start_sample"] >= victim) & (found["start_sample"] < victim + 100)
    assert found["flags"][own].tolist() in ([gpudsp.NONFINITE], [gpudsp.NONFINITE] * 2)
    np.testing.assert_allclose(found["frequency_hz"][own] / RATE, 0.1, atol=1e-3)
    others, expected = found[~own], np.delete(clean, 20)
    assert spans(others) == spans(expected)
    assert not others["flags"].any()
    np.testing.assert_allclose(others["amplitude"], expected["amplitude"], rtol=1e-3)
    np.testing.assert_allclose(others["snr_db"], expected["snr_db"], atol=0.5)


@pytest.mark.parametrize("threshold", [0.1, "auto"])
@pytest.mark.parametrize("name", signals.FORMATS)
def test_cuda_agrees_with_the_cpu(name, threshold, gpu):
    signal = signals.random_scene(3_000_000, widths=(3, 3000))
    signal[1_000_000:1_040_000] = chirp(40_000, 0.1, 0.3)
    settings = {"format": name, "threshold": threshold}
    stored = signals.encode(signal, name)
    signals.assert_same_pdws(
        pdws(stored, RATE, device=gpu, **settings),
        pdws(stored, RATE, device="cpu", **settings),
    )


def test_cuda_agrees_with_the_cpu_on_real_recordings(recordings, gpu):
    for name in json.loads((recordings / "pulses.json").read_text()):
        kind = name.rpartition(".")[2]
        stored = np.fromfile(recordings / name, signals.FORMATS[kind][0])
        signals.assert_same_pdws(
            *(pdws(stored, RATE, format=kind, device=where) for where in (gpu, "cpu"))
        )
