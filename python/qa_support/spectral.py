# SPDX-License-Identifier: GPL-3.0-or-later
"""The STFT, medians and masks in plain double-precision NumPy. Frames are rows."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .signals import at_snr, noise, scene, tone

KINDS = {"float": np.float32, "complex": np.complex64}


def random_signal(kind, count, seed=0):
    return (
        noise(count, seed, 1) if kind == "complex" else noise(count, seed, 1).real.copy()
    )


def bins_of(kind, size):
    return size if kind == "complex" else size // 2 + 1


def hann(size):
    return np.sin(np.pi * np.arange(size) / size) ** 2


def stft(signal, size, hop):
    frames = sliding_window_view(np.pad(signal, size // 2), size)[::hop] * hann(size)
    return np.fft.fft(frames) if np.iscomplexobj(signal) else np.fft.rfft(frames)


def istft(spectra, size, hop, length):
    frames = np.fft.ifft(spectra) if spectra.shape[1] == size else np.fft.irfft(spectra)
    total = np.zeros(length + 2 * size, frames.dtype)
    coverage = np.zeros(len(total))
    for index, frame in enumerate(frames):
        total[index * hop :][:size] += frame * hann(size)
        coverage[index * hop :][:size] += hann(size) ** 2
    return total[size // 2 :][:length] / coverage[size // 2 :][:length]


def median(levels, length, axis, mode="symmetric"):
    padding = [(0, 0), (0, 0)]
    padding[axis] = (length // 2, length // 2)
    windows = sliding_window_view(np.pad(levels, padding, mode), length, axis)
    return np.stack([np.partition(row, length // 2)[:, length // 2] for row in windows])


def masks(spectra, wraps, kernel=(31, 31), power=2, margin=(1, 1)):
    steady = median(np.abs(spectra), kernel[0], 0)
    sudden = median(np.abs(spectra), kernel[1], 1, "wrap" if wraps else "symmetric")
    harmonic = steady**power / (steady**power + (margin[0] * sudden) ** power)
    percussive = sudden**power / (sudden**power + (margin[1] * steady) ** power)
    return harmonic, percussive, 1 - harmonic - percussive


def separate(signal, size, hop, **settings):
    spectra = stft(signal, size, hop)
    return [
        istft(spectra * mask, size, hop, len(signal))
        for mask in masks(spectra, np.iscomplexobj(signal), **settings)
    ]


def relative_error(found, expected):
    assert np.shape(found) == np.shape(expected)
    difference = np.asarray(found, complex) - expected
    return np.linalg.norm(difference) / np.linalg.norm(np.asarray(expected, complex))


def under_carriers(count, seed, train=None, coherent=False, spacing=0.29, above_db=20):
    """Pulses at 20 dB SNR and up to 10% duty, under three carriers above them.

    Returns the signal and the pulses' starts. `train` is the one width of regular pulses.
    `coherent` ones are cut from one tone, so that they have a spectrum of lines.
    """
    rng, pulses, start = np.random.default_rng(seed), [], 200
    carriers = spacing * np.arange(-1, 2) + rng.uniform(0.04, 0.05)
    while start < count - 2100:
        width = train or round(20 * 100 ** rng.random())
        offset = rng.choice([0.02, rng.uniform(0.02, 0.1)])
        frequency = rng.choice([carriers[0] - offset, carriers[2] + offset])
        frequency = carriers[2] + 0.02 if train else frequency
        phase = np.exp(2j * np.pi * (frequency * start if coherent else rng.random()))
        pulses.append((start, tone(width, frequency, at_snr(20)) * phase))
        start += 10 * width
    signal = scene(count, pulses, seed)
    for frequency in carriers:
        signal += tone(count, frequency, at_snr(20 + above_db))
    return signal, np.array([start for start, _ in pulses])
