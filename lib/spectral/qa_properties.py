# SPDX-License-Identifier: GPL-3.0-or-later
"""What holds of the STFT and of the separation for any signal."""

import numpy as np
import pytest
from gnuradio.fft import window as stock_windows
from gnuradio.gpudsp import arrays

from qa_support import spectral
from qa_support.signals import noise, tone
from qa_support.spectral import KINDS, random_signal, relative_error

each_kind = pytest.mark.parametrize("kind", KINDS)


@each_kind
@pytest.mark.parametrize(
    ("count", "size", "hop"),
    [
        (5119, 4096, 1024),
        (1, 2048, 512),
        (700, 2048, 512),
        (3000, 16, 1),
        (3000, 18, 9),
        (2000, 4096, 1),
        (50_000, 1000, 333),
        (50_000, 2048, 1024),
        (200_000, 2 * 32749, 20_000),
        (200_000, 65536, 16384),
        (3_000_001, 2048, 512),
    ],
)
def test_the_inverse_returns_the_input(count, size, hop, kind, device):
    signal, settings = random_signal(kind, count), {"hop_length": hop, "device": device}
    spectra = arrays.stft(signal, n_fft=size, **settings)
    assert spectra.shape == (spectral.bins_of(kind, size), 1 + count // hop)
    assert (
        relative_error(
            arrays.istft(spectra, n_fft=size, length=count, **settings), signal
        )
        < 1e-6
    )


@each_kind
@pytest.mark.parametrize("seed", range(12))
def test_random_settings_match_the_plain_reference(seed, kind, device):
    rng = np.random.default_rng(seed)
    size = 2 * int(rng.integers(8, 150))
    hop = int(rng.integers(size // 8, size // 3))
    kernel = tuple(int(2 ** rng.uniform(0, 7)) * 2 + 1 for _ in range(2))
    settings = {
        "power": rng.choice([1, 2, 0.5, 6.5]),
        "margin": tuple(rng.uniform(1, 3, 2)),
    }
    signal = random_signal(kind, int(rng.integers(1, 8000)), seed)
    parts = arrays.hpss(
        signal, n_fft=size, hop_length=hop, kernel_size=kernel, device=device, **settings
    )
    expected = spectral.separate(signal, size, hop, kernel=kernel, **settings)
    for part, wanted in zip(parts, expected[:2], strict=True):
        assert relative_error(part, wanted) < 1e-5


@pytest.mark.parametrize(
    "name",
    [
        name
        for name in dir(stock_windows)
        if name.startswith("WIN_") and name != "WIN_NONE"
    ],
)
def test_each_of_gnu_radios_windows_is_used_in_periodic_form(name, device):
    kind = getattr(stock_windows, name)
    extra = {
        "WIN_KAISER": [7],
        "WIN_TUKEY": [0.4],
        "WIN_GAUSSIAN": [9],
        "WIN_EXPONENTIAL": [30],
    }.get(name, [])
    spectra = arrays.stft(
        np.ones(64), n_fft=64, window=(kind, *extra), center=False, device=device
    )
    expected = stock_windows.build(kind, 65, *extra)[:64]
    np.testing.assert_allclose(np.fft.irfft(spectra[:, 0]), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("window", "hop"), [("hann", 128), ("hann", 200), ("boxcar", 256)]
)
def test_a_long_hop_loses_no_sample_at_the_end(window, hop, device):
    """librosa's frames would leave the last ones out, or under the window's tail."""
    for count in range(10 * hop, 11 * hop, 3):
        signal = random_signal("float", count)
        parts = arrays.hpss(
            signal, n_fft=256, hop_length=hop, window=window, device=device
        )
        assert relative_error(sum(parts), signal) < 1e-6


@each_kind
@pytest.mark.parametrize("where", [0, 20_000, 39_999])
def test_a_click_in_silence(where, kind, device):
    signal = np.zeros(40_000, KINDS[kind])
    signal[where] = 1
    steady, transient = arrays.hpss(signal, device=device)
    assert relative_error(steady + transient, signal) < 1e-6
    assert not steady.any()


def test_where_both_medians_vanish_each_part_gets_half(device):
    """A tone that lasts for one frame, and falls in one bin."""
    signal = np.zeros(64 * 40, np.float32)
    signal[64 * 20 - 32 :][:64] = 1
    settings = {"n_fft": 64, "hop_length": 64, "window": "boxcar", "device": device}
    for part in arrays.hpss(signal, **settings):
        np.testing.assert_allclose(part, signal / 2, atol=1e-6)
    assert not np.any(arrays.hpss(signal, margin=2, **settings))


@each_kind
@pytest.mark.parametrize("scale", [1e-30, 1e-12, 1e12, 1e30])
@pytest.mark.parametrize("power", [2, 10])
def test_the_parts_scale_with_the_input(scale, power, kind, device):
    signal = random_signal(kind, 30_000)
    expected = np.array(arrays.hpss(signal, power=power, device=device), complex) * scale
    scaled = arrays.hpss(signal * np.float32(scale), power=power, device=device)
    assert relative_error(scaled, expected) < 1e-5


@each_kind
@pytest.mark.parametrize("poison", [np.nan, np.inf])
@pytest.mark.parametrize("kernel", [3, 31, 129])
def test_a_bad_sample_spoils_only_its_neighbourhood(poison, kernel, kind, device):
    signal = random_signal(kind, 60_000)
    settings = {"n_fft": 256, "kernel_size": kernel, "device": device}
    clean = arrays.harmonic(signal, **settings)
    signal[30_000] = poison
    spoilt, distance = (
        arrays.harmonic(signal, **settings),
        np.abs(np.arange(60_000) - 30_000),
    )
    assert not np.isfinite(spoilt[30_000])
    assert np.isfinite(spoilt[distance >= 256]).all()
    far = distance >= 256 + kernel // 2 * 64
    np.testing.assert_array_equal(spoilt[far], clean[far])


@pytest.mark.parametrize("shape", [(700, 300), (5, 2, 40_000), (3, 1_500_000)])
def test_channels_do_not_touch_each_other(shape, any_device):
    signals = random_signal("float", np.prod(shape)).reshape(shape)
    settings = {"n_fft": 512, "device": any_device}
    spectra = arrays.stft(signals, **settings)
    restored = arrays.istft(spectra, **settings)
    steady = arrays.harmonic(signals, pad_mode="steady", **settings)
    for index in list(np.ndindex(shape[:-1]))[:: 1 + shape[0] // 9]:
        alone = arrays.stft(signals[index], **settings)
        np.testing.assert_array_equal(spectra[index], alone)
        np.testing.assert_array_equal(restored[index], arrays.istft(alone, **settings))
        np.testing.assert_array_equal(
            steady[index], arrays.harmonic(signals[index], pad_mode="steady", **settings)
        )


@each_kind
def test_steady_padding_leaves_no_transient_at_the_ends(kind, device):
    signal = (
        tone(50_001, 0.1234, 1) + tone(50_001, 0.3071, 0.5j) + noise(50_001, rms=1e-3)
    )
    signal = signal if kind == "complex" else signal.real
    settings = {"n_fft": 1024, "kernel_size": (127, 31), "device": device}
    assert np.abs(arrays.percussive(signal, **settings)).max() > 0.1
    assert np.abs(arrays.percussive(signal, pad_mode="steady", **settings)).max() < 0.005


@pytest.mark.parametrize("count", [1, 3, 100, 5000])
def test_steady_padding_takes_any_signal(count, device):
    signals = np.stack([np.zeros(count), np.ones(count), random_signal("float", count)])
    parts = arrays.hpss(signals, pad_mode="steady", device=device)
    np.testing.assert_allclose(sum(parts), signals, atol=2e-6)


def test_steady_padding_does_not_spread_a_bad_sample(device):
    signal = random_signal("complex", 5000)
    signal[[1000, -1000]] = np.nan
    steady = arrays.harmonic(signal, n_fft=256, pad_mode="steady", device=device)
    assert np.isfinite([steady[:744], steady[-744:]]).all()
