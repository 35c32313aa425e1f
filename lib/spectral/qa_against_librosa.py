# SPDX-License-Identifier: GPL-3.0-or-later
"""The array functions give librosa's results, over the whole signal."""

import numpy as np
import pytest
from gnuradio.gpudsp import arrays

from qa_support.librosa_cases import (
    CLOSED,
    MUSIC,
    SEPARATIONS,
    TRANSFORMS,
    altered,
    inverse_arguments,
    noise,
)
from qa_support.spectral import relative_error

TOLERANCE = 1e-5


@pytest.mark.parametrize("name", SEPARATIONS)
def test_separation(name, librosa_results, device):
    shape, arguments = SEPARATIONS[name]
    expected = librosa_results[f"hpss {name}"]
    parts = arrays.hpss(noise(shape), device=device, **arguments)
    for function, part, wanted in zip(
        (arrays.harmonic, arrays.percussive), parts, expected, strict=True
    ):
        assert part.dtype == wanted.dtype
        assert relative_error(part, wanted) < TOLERANCE
        np.testing.assert_array_equal(
            function(noise(shape), device=device, **arguments), part
        )


def test_a_closing_frame_changes_only_the_samples_in_it(librosa_results, device):
    shape, arguments = CLOSED
    parts = arrays.hpss(noise(shape), device=device, **arguments)
    for part, wanted in zip(parts, librosa_results["hpss closed"], strict=True):
        assert relative_error(part[:-254], wanted[:-254]) < TOLERANCE


@pytest.mark.parametrize("name", MUSIC)
def test_music(name, recordings, librosa_results, device):
    parts = arrays.hpss(librosa_results[name], device=device)
    for part, wanted in zip(parts, librosa_results[f"hpss {name}"], strict=True):
        assert relative_error(part, wanted) < TOLERANCE
        for end in (slice(0, 2048), slice(-2048, None)):
            assert relative_error(part[end], wanted[end]) < 1e-4


@pytest.mark.parametrize("name", TRANSFORMS)
def test_transforms(name, librosa_results, device):
    shape, arguments = TRANSFORMS[name]
    expected = librosa_results[f"stft {name}"]
    spectra = arrays.stft(noise(shape), device=device, **arguments)
    assert spectra.dtype == expected.dtype
    assert relative_error(spectra, expected) < TOLERANCE
    for length in (None, shape[-1]):
        wanted = librosa_results[f"istft {name} {length}"]
        signal = arrays.istft(
            altered(expected),
            length=length,
            device=device,
            **inverse_arguments(arguments),
        )
        assert (signal.dtype, signal.shape) == (wanted.dtype, wanted.shape)
        assert np.linalg.norm(signal - wanted) <= TOLERANCE * np.linalg.norm(wanted)
