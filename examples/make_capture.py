# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes a capture as a bladeRF would: 5 ms of SC16 Q11 at 10 MS/s, with two radars.

One sends 10 us tones at +1.5 MHz every 500 us. The other sends 50 us chirps, 2 MHz wide
about -2 MHz, every millisecond.
"""

import argparse

import numpy as np

RATE = 10e6
SAMPLES = 50_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", help="the file to write, such as capture.sc16q11")
    path = parser.parse_args().path

    signal = np.random.default_rng(0).normal(0, 0.003, 2 * SAMPLES).view(complex)
    tone = 0.5 * np.exp(2j * np.pi * 1.5e6 * np.arange(100) / RATE)
    time = (np.arange(500) - 249.5) / RATE
    chirp = 0.1 * np.exp(2j * np.pi * (-2e6 * time + 2e6 / 50e-6 / 2 * time**2))
    for pulse, first, interval in ((tone, 1000, 5000), (chirp, 3000, 10_000)):
        for start in range(first, SAMPLES, interval):
            signal[start : start + len(pulse)] += pulse
    np.rint(signal.view(float) * 2048).astype("<i2").tofile(path)


if __name__ == "__main__":
    main()
