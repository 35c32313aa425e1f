# SPDX-License-Identifier: GPL-3.0-or-later
"""Arrival, width, rise, fall and top, against pulses whose shape is known."""

import numpy as np
import pytest
from gnuradio import gpudsp

from qa_support.shaped import measure, pulse, rms_of, train, trapezoid
from qa_support.signals import FIXED, RATE, at_snr, scene, tone

pdws = gpudsp.arrays.pdws


def gaussian(width):
    return lambda t: 0.5 ** ((2 * t / width - 1) ** 2)


def copies(count, width, envelope=None):
    return [(width, pulse(width, envelope=envelope))] * count


@pytest.mark.parametrize("width", [12, 100.3, 3000])
@pytest.mark.parametrize("threshold", ["auto", 0.045])
def test_arrival_and_width_at_20_db(width, threshold, device):
    found, arrivals = measure(
        copies(400, width), threshold=threshold, min_gap=4, device=device
    )
    assert rms_of(found["toa_s"] - arrivals) < 0.3
    assert rms_of(found["width_s"] - width) < 0.3 * np.sqrt(2)
    assert rms_of(found["pri_s"][1:] - np.diff(arrivals)) < 0.3 * np.sqrt(2)
    assert np.nanmean(found["rise_s"]) == pytest.approx(3.2, rel=0.08)
    assert np.nanmean(found["fall_s"]) == pytest.approx(3.2, rel=0.08)
    assert found["top_dbfs"].mean() == pytest.approx(-20, abs=0.1)


@pytest.mark.parametrize("share", [0.03, 0.2, 0.5, 0.85])
@pytest.mark.parametrize(
    ("width", "envelope", "rise", "fall"),
    [
        (100, trapezoid(100), 3.2, 3.2),
        (600, trapezoid(600, 40, 200), 32, 160),
        (60, gaussian(60), 43, 43),
    ],
)
def test_the_threshold_does_not_move_them(width, envelope, rise, fall, share, device):
    found, arrivals = measure(
        copies(20, width, envelope),
        38,
        rms=1e-4,
        threshold=share * at_snr(38),
        device=device,
    )
    np.testing.assert_allclose(found["toa_s"], arrivals, atol=0.02 + rise / 100)
    np.testing.assert_allclose(found["width_s"], width, atol=0.04 + fall / 60)
    np.testing.assert_allclose(found["top_dbfs"], -2, atol=0.1)
    if share < 0.85 or width > 60:  # or the Gaussian's foot lies beyond its guards
        np.testing.assert_allclose(found["rise_s"], rise, rtol=0.09)
        np.testing.assert_allclose(found["fall_s"], fall, rtol=0.09)
    # The detector's own columns do move.
    level = envelope(found["start_sample"] - arrivals)
    assert (level > share - 0.001).all()
    assert (envelope(found["start_sample"] - 1 - arrivals) < share + 0.001).all()


def test_each_edge_of_a_drooping_pulse_has_its_own_top(device):
    sagging = copies(20, 400, lambda t: trapezoid(400, 20)(t) * (1 - 0.3 * t / 400))
    found, arrivals = measure(sagging, 38, rms=1e-4, device=device)
    np.testing.assert_allclose(found["toa_s"], arrivals, atol=0.1)
    np.testing.assert_allclose(found["width_s"], 400, atol=0.2)
    np.testing.assert_allclose(found["top_dbfs"], -2 + 20 * np.log10(0.85), atol=0.05)


def test_utc_is_the_same_instant(device):
    signal, _ = train(copies(5, 100))
    start = np.datetime64("2026-03-01T12:00:00", "ns")
    found = pdws(signal, RATE, start_time=f"{start}Z", device=device)
    seconds = (found["toa_utc"] - start) / np.timedelta64(1, "s")
    np.testing.assert_allclose(seconds, found["toa_s"], rtol=0, atol=1.1e-9)
    np.testing.assert_allclose(
        found["toa_s"] * RATE,
        found["start_sample"] + found["toa_offset_samples"],
        rtol=1e-12,
    )
    assert (found["sample_rate_hz"] == RATE).all()


def test_what_cannot_be_measured_is_empty(device):
    pulses = [(0, tone(100)), (1000, tone(100)), (2900, tone(100))]
    cut_first, square, cut_last = pdws(scene(3000, pulses), 1, device=device, **FIXED)
    assert np.isnan(cut_first["toa_offset_samples"])
    assert (cut_first["toa_s"], cut_first["width_s"]) == (0, 100)
    assert square["toa_s"] == pytest.approx(999.5, abs=0.05)
    assert np.isnan([square["rise_s"], square["fall_s"], square["power_dbm"]]).all()
    assert cut_last["toa_s"] == pytest.approx(2899.5, abs=0.05)
    assert cut_last["width_s"] == 100

    weak, _ = measure(copies(50, 300), 6, preset="weak", device=device)
    assert np.isnan([weak["toa_offset_samples"], weak["rise_s"]]).all()
    np.testing.assert_array_equal(weak["toa_s"], weak["start_sample"])


def test_a_neighbour_in_the_guard_is_not_taken_for_the_edge(device):
    first, second = pulse(200), pulse(200, frequency=-0.2)
    pair = [(410, lambda t: first(t) + 0.6 * second(t - 210))]
    signal, arrivals = train(pair * 20, 36, rms=1e-4)
    found = pdws(signal, 1, device=device, **FIXED)
    np.testing.assert_allclose(
        found["toa_s"], np.add.outer(arrivals, [0, 210]).ravel(), atol=0.02
    )
    np.testing.assert_allclose(found["width_s"], 200, atol=0.04)


@pytest.mark.parametrize("seed", range(4))
def test_arrivals_stay_in_order_and_widths_positive(seed, device):
    """A threshold at the top breaks pulses into pieces in each other's guards."""
    signal, _ = train(copies(100, 300, trapezoid(300, 10)), 22, seed)
    found = pdws(signal, 1, threshold=0.9 * at_snr(22), min_width=1, device=device)
    assert len(found) > 500
    assert (found["pri_s"][1:] > 0).all()
    assert (found["width_s"] > 0).all()


def test_arrivals_stay_in_order_among_mode_s_pulses(recordings, device):
    samples = np.fromfile(recordings / "modes1.cu8", np.uint8)
    assert (pdws(samples, 2e6, preset="short", device=device)["pri_s"][1:] > 0).all()


def test_a_reference_level_gives_dbm(device):
    found, _ = measure(copies(5, 500), 30, reference_level="-12.5dBm", device=device)
    np.testing.assert_allclose(found["power_dbm"], -10 - 12.5, atol=0.1)
