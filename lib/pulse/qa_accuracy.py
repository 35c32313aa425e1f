# SPDX-License-Identifier: GPL-3.0-or-later
"""Works out the manual's table of errors against SNR. `-s` prints it."""

import re
from pathlib import Path

import numpy as np
import pytest
from gnuradio import gpudsp

from qa_support.shaped import barker, linear_sweep, pulse, rms_of, steps, train

WIDTH, TIME_BANDWIDTH, COUNT = 100, 20, 500
PHASES = [
    ("none", None),
    ("linear_fm", linear_sweep(WIDTH, TIME_BANDWIDTH / WIDTH)),
    ("phase_coded", barker(WIDTH, 7)),
    ("phase_coded", barker(WIDTH, 13)),
    ("frequency_stepped", steps(WIDTH, np.arange(-1.5, 2) * 4 / WIDTH)),
]


def documented():
    page = (Path(__file__).parents[2] / "docs" / "measurement.md").read_text()
    rows = re.findall(r"^\| (\d+) dB \|(.*)\|$", page, re.MULTILINE)
    return {
        int(snr): [float(cell.strip(" %") or "nan") for cell in rest.split("|")]
        for snr, rest in rows
    }


def measured(snr, device):
    pulses = [(WIDTH, pulse(WIDTH, phase)) for _, phase in PHASES] * COUNT
    signal, arrivals = train(pulses, snr, seed=snr)
    found = gpudsp.arrays.pdws(signal / 4, 1, intrapulse=True, min_gap=20, device=device)
    assert len(found) == len(pulses)
    tones, chirps, ratio = (
        found[:: len(PHASES)],
        found[1 :: len(PHASES)],
        10 ** (snr / 10),
    )
    rates = chirps["chirp_rate_hz_s"] * WIDTH**2 / TIME_BANDWIDTH
    rises = found["rise_s"][np.isfinite(found["rise_s"])]
    right = (
        np.take(gpudsp.MODULATIONS, found["modulation"])
        == [name for name, _ in PHASES] * COUNT
    )
    return [
        rms_of(found["toa_s"] - arrivals),
        np.sqrt(4 / (2 * ratio)),
        rms_of(found["width_s"] - WIDTH),
        np.sqrt(4 / ratio),
        1000 * rms_of(tones["frequency_hz"] - 0.1) * WIDTH,
        1000 * np.sqrt(6 / (ratio * WIDTH)) / (2 * np.pi),
        100 * rms_of(rates[np.isfinite(rates)] - 1),
        100 * np.sqrt(90 / (ratio * WIDTH)) / np.pi / TIME_BANDWIDTH,
        rms_of(rises - 3.2) if len(rises) > len(found) / 2 else np.nan,
        100 * right.mean(),
    ]


@pytest.mark.parametrize("snr", [12, 15, 20, 30, 40])
def test_the_manual_has_the_measured_errors(snr, device):
    figures = measured(snr, device)
    print(f"\n| {snr} dB |", " | ".join(f"{figure:.3g}" for figure in figures), "|")
    np.testing.assert_allclose(figures, documented()[snr], rtol=0.05)
