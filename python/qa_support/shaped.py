# SPDX-License-Identifier: GPL-3.0-or-later
"""Pulses with known edges and modulation, made without the module's own scenes.

Times are in samples, and phases in cycles. A pulse is a function of the time since its
half-amplitude arrival.
"""

import numpy as np
from gnuradio import gpudsp

from .signals import BARKER_13, NOISE, at_snr, noise

BARKER = {
    5: [1, 1, 1, -1, 1],
    7: [1, 1, 1, -1, -1, 1, -1],
    11: [1, 1, 1, -1, -1, -1, 1, -1, -1, 1, -1],
    13: BARKER_13,
}


def trapezoid(width, rise=4, fall=None):
    return lambda t: np.clip(
        np.minimum(t / rise, (width - t) / (fall or rise)) + 0.5, 0, 1
    )


def _piece(t, width, pieces):
    return np.clip(np.floor(t / width * pieces), 0, pieces - 1).astype(int)


def linear_sweep(width, sweep):
    return lambda t: sweep / width / 2 * (t - width / 2) ** 2


def code(width, phases):
    return lambda t: np.asarray(phases)[_piece(t, width, len(phases))]


def barker(width, chips):
    return code(width, np.less(BARKER[chips], 0) / 2)


def steps(width, frequencies, continuous=True):
    frequencies = np.asarray(frequencies)
    dwell = width / len(frequencies)
    before = (np.cumsum(frequencies) - frequencies) * dwell

    def phase(t):
        step = _piece(t, width, len(frequencies))
        if continuous:
            return before[step] + frequencies[step] * (t - step * dwell)
        return frequencies[step] * t

    return phase


def pulse(width, phase=None, envelope=None, frequency=0.1):
    envelope = envelope or trapezoid(width)
    return lambda t: envelope(t) * np.exp(
        2j * np.pi * (frequency * t + (phase(t) if phase else 0))
    )


def train(pulses, snr_db=20, seed=0, gap=400, rms=NOISE):
    """`pulses` is (width, function) pairs. Returns the signal and the true arrivals."""
    rng = np.random.default_rng(seed)
    slots = np.array([int(width) + 2 * max(gap, int(width)) for width, _ in pulses])
    firsts = 20_000 + np.cumsum(slots) - slots
    signal = noise(firsts[-1] + slots[-1], seed, rms)
    arrivals = []
    for (width, shape), first, slot in zip(pulses, firsts, slots, strict=True):
        arrival = (slot - width) / 2 + rng.random()
        turn = at_snr(snr_db) * np.exp(2j * np.pi * rng.random())
        signal[first : first + slot] += turn * shape(np.arange(slot) - arrival)
        arrivals.append(first + arrival)
    return signal, np.array(arrivals)


def measure(pulses, snr_db=20, seed=0, rms=NOISE, **settings):
    """At a rate of 1, with one PDW for each pulse. Returns them and the true arrivals."""
    signal, arrivals = train(pulses, snr_db, seed, rms=rms)
    found = gpudsp.arrays.pdws(signal, 1, **settings)
    assert len(found) == len(pulses)
    return found, arrivals


def rms_of(errors):
    return np.sqrt(np.mean(np.square(errors)))
