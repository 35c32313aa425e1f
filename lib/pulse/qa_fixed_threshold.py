# SPDX-License-Identifier: GPL-3.0-or-later
"""With a fixed threshold, a pulse is exactly a run of samples."""

import numpy as np
import pytest
from gnuradio import gpudsp

from qa_support import signals
from qa_support.signals import FIXED, RATE, scene, spans, tone

pdws = gpudsp.arrays.pdws
LIMIT = gpudsp.LONGEST_PULSE


@pytest.mark.parametrize("name", signals.FORMATS)
def test_runs_match_the_reference_in_every_format(name, device):
    stored = signals.encode(signals.noise(150_001, rms=0.2), name)
    expected = signals.runs(signals.decode(stored, name))
    assert len(expected) > 1000
    assert spans(pdws(stored, RATE, format=name, device=device, **FIXED)) == expected


@pytest.mark.parametrize("seed", range(12))
def test_hysteresis_gaps_and_width_limits_match_the_reference(seed, device):
    rng = np.random.default_rng(seed)
    hold = int(rng.choice([1, 5, 70, 700]))
    signal = np.repeat(signals.noise(300_000 // hold, seed, rms=0.1), hold)
    hysteresis = int(rng.choice([0, 3, 6]))
    limits = {
        "min_width": int(rng.integers(1, 3 * hold + 1)),
        "max_width": int(rng.integers(4 * hold, 20 * hold)),
        "min_gap": int(rng.integers(0, 3 * hold)),
    }
    expected = signals.runs(signal, off=0.1 * 10 ** (-hysteresis / 20), **limits)
    found = pdws(
        signal, RATE, threshold=0.1, hysteresis=hysteresis, device=device, **limits
    )
    assert len(expected) > 5
    assert spans(found) == expected


@pytest.mark.parametrize("level", [0.1, 0.25, 0.7])
def test_a_sample_equal_to_the_threshold_counts(level, device):
    signal = np.zeros(200, np.complex64)
    signal[20:30] = level
    signal[50:59] = level
    signal[80:100] = np.nextafter(np.float32(level), np.float32(0))
    found = pdws(signal, RATE, threshold=level, min_width=10, device=device)
    assert spans(found) == [(20, 10)]


def test_levels_and_times_can_be_typed_with_units(device):
    pulses = [(100, tone(9)), (300, tone(10)), (500, tone(50, amplitude=0.09))]
    pulses += [(700, tone(30)), (900, tone(31)), (1100, tone(8)), (1110, tone(8))]
    found = pdws(
        scene(2000, pulses, rms=1e-4),
        "10M",
        threshold="-20dBFS",
        min_width="1us",
        max_width="0.003ms",
        min_gap="300ns",
        device=device,
    )
    assert spans(found) == [(300, 10), (700, 30), (1100, 18)]


@pytest.mark.parametrize("count", [0, 1, 5])
def test_tiny_inputs(count, any_device):
    signal = np.full(count, 0.5, np.complex64)
    found = pdws(signal, RATE, threshold=0.1, min_width=1, device=any_device)
    assert spans(found) == [(0, count)][:count]
    assert len(pdws(signals.noise(count), RATE, device=any_device)) == 0


@pytest.mark.parametrize("threshold", [0.1, "auto"])
@pytest.mark.parametrize("excess", [0, 1, LIMIT + 12345])
def test_pulses_are_split_only_past_the_limit(excess, threshold, device):
    width = LIMIT + excess
    signal = scene(width + 40_000, [(20_000, tone(width)), (width + 30_000, tone(50))])
    found = pdws(signal, RATE, threshold=threshold, device=device)
    pieces = [(20_000 + at, min(LIMIT, width - at)) for at in range(0, width, LIMIT)]
    assert spans(found) == [*pieces, (width + 30_000, 50)]
    assert found["flags"].tolist() == [gpudsp.SPLIT if excess else 0] * len(pieces) + [0]
    assert found["frequency_hz"][0] == pytest.approx(0.1 * RATE, abs=0.01)
    assert found["amplitude"][0] == pytest.approx(0.5, rel=1e-3)

    found = pdws(signal, RATE, threshold=threshold, max_width=1000, device=device)
    assert spans(found) == [(width + 30_000, 50)]
