# SPDX-License-Identifier: GPL-3.0-or-later
"""The spectral functions take arrays as users have them, and give back the same kind."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from gnuradio import gpudsp
from gnuradio.gpudsp import arrays

from qa_support.spectral import KINDS, random_signal, relative_error

each_kind = pytest.mark.parametrize("kind", KINDS)


def all_results(signal, **settings):
    spectra = arrays.stft(signal, **settings)
    return spectra, arrays.istft(spectra, **settings), *arrays.hpss(signal, **settings)


@each_kind
@pytest.mark.parametrize(
    "form",
    [
        np.asfortranarray,
        lambda x: np.repeat(x, 2, -1)[:, ::2],
        lambda x: x.astype(x.dtype.newbyteorder()),
        lambda x: np.frombuffer(b"x" + x.tobytes(), x.dtype, offset=1).reshape(x.shape),
        lambda x: x.tolist(),
    ],
)
def test_any_layout(form, kind, device):
    signal = random_signal(kind, 12_000).reshape(2, -1)
    for found, expected in zip(
        all_results(form(signal), device=device),
        all_results(signal, device=device),
        strict=True,
    ):
        np.testing.assert_array_equal(found, expected)


def test_results_have_the_inputs_precision(device):
    signal = random_signal("float", 5000)
    for given, expected in (
        ("f4", "c8 f4 f4 f4"),
        ("f8", "c16 f8 f8 f8"),
        ("c16", "c16 c16 c16 c16"),
    ):
        found = [
            result.dtype for result in all_results(signal.astype(given), device=device)
        ]
        assert found == expected.split()
    assert arrays.stft(signal, dtype=complex, device=device).dtype == "c16"


@each_kind
@pytest.mark.parametrize("size", [64, 66])
def test_the_inverse_tells_one_sided_spectra_from_two_sided(size, kind, device):
    signal = random_signal(kind, 1600)
    spectra = arrays.stft(signal, n_fft=size, device=device)
    for hint in [{"n_fft": size}, {"dtype": signal.dtype}] + [{}] * (kind == "float"):
        assert relative_error(arrays.istft(spectra, device=device, **hint), signal) < 1e-6


@pytest.mark.parametrize("signal", [np.zeros(5000), np.ones(50), np.arange(50.0)])
def test_silent_and_short_real_signals_stay_real(signal):
    restored = arrays.istft(arrays.stft(signal, n_fft=510), length=len(signal))
    assert restored.dtype == signal.dtype
    np.testing.assert_allclose(restored, signal, atol=1e-4)


def test_the_inverse_does_not_guess():
    spectra = arrays.stft(random_signal("float", 1600), n_fft=510)
    with pytest.raises(gpudsp.ParameterError, match=r"n_fft=256 .* or n_fft=510"):
        arrays.istft(1j * spectra)
    with pytest.raises(gpudsp.ParameterError, match="dtype is complex64, but the result"):
        arrays.istft(spectra[:-1], dtype="c8")


@pytest.mark.parametrize("change", ["notch", "magnitudes", "complex magnitudes"])
def test_altered_two_sided_spectra_do_not_pass_for_real(change):
    def altered(size):
        spectra = arrays.stft(random_signal("complex", 10_240), n_fft=size)
        if change != "notch":
            return np.abs(spectra).astype("f4" if change == "magnitudes" else "c8")
        spectra[[0, -1]] = 0
        return spectra

    np.testing.assert_array_equal(
        arrays.istft(altered(2048)), arrays.istft(altered(2048), n_fft=2048)
    )
    with pytest.raises(gpudsp.ParameterError, match="fits two kinds"):
        arrays.istft(altered(1024))


def test_out_and_length(device):
    signal = random_signal("float", 5120)
    room = np.zeros((1025, 20), np.complex64)
    spectra = arrays.stft(signal, out=room, device=device)
    np.testing.assert_array_equal(room[:, :11], arrays.stft(signal, device=device))
    out = np.full(9000, np.nan, np.float32)
    assert arrays.istft(spectra, length=9000, out=out, device=device) is out
    assert relative_error(out[:5120], signal) < 1e-6
    assert not out[5120 + 1024 :].any()
    np.testing.assert_array_equal(
        arrays.istft(spectra, length=99, device=device), out[:99]
    )


def test_empty_arrays(device):
    assert [x.shape for x in all_results(np.zeros((2, 0)), device=device)] == [
        (2, 1025, 1),
        (2, 0),
        (2, 0),
        (2, 0),
    ]
    assert arrays.harmonic(np.zeros((0, 100)), device=device).shape == (0, 100)
    assert not arrays.stft(np.zeros((2, 0)), device=device).any()


def test_kept_results_stay_as_they_were(any_device):
    signals = [random_signal("float", 300_000, seed) for seed in range(6)]
    with ThreadPoolExecutor(3) as pool:
        parts = list(pool.map(lambda x: arrays.hpss(x, device=any_device), signals))
    for signal, both in zip(signals, parts, strict=True):
        assert relative_error(sum(both), signal) < 1e-6


@each_kind
@pytest.mark.parametrize("count", [9_000, 9_000_000])
def test_cupy_arrays(count, kind, gpu):
    cupy, cupyx = pytest.importorskip("cupy"), pytest.importorskip("cupyx")
    signal = random_signal(kind, 2 * count).reshape(2, count)
    resident = cupy.asarray(signal)
    pinned = resident.get(out=cupyx.empty_like_pinned(signal))
    results = [
        all_results(form, device=gpu)
        for form in (signal, pinned, resident, cupy.asfortranarray(resident))
    ]
    for expected, from_pinned, *on_device in zip(*results, strict=True):
        np.testing.assert_array_equal(from_pinned, expected)
        for found in on_device:
            assert isinstance(found, cupy.ndarray)
            np.testing.assert_array_equal(found.get(), expected)
    by_cpu = arrays.harmonic(resident[1, 1:9000], device="cpu")
    assert isinstance(by_cpu, cupy.ndarray)
    np.testing.assert_array_equal(
        by_cpu.get(), arrays.harmonic(signal[1, 1:9000], device="cpu")
    )


@each_kind
def test_torch_tensors(kind, gpu):
    torch = pytest.importorskip("torch")
    signal = random_signal(kind, 60_000).reshape(3, -1)
    expected = all_results(signal, device=gpu)
    for place in ("cpu", gpu):
        tensor = torch.from_numpy(signal).to(place).requires_grad_()
        results = all_results(tensor, window=torch.hann_window(2048, device=place))
        for found, wanted in zip(results, expected, strict=True):
            assert found.device == tensor.device
            assert relative_error(found.cpu().numpy(), wanted) < 1e-5


def test_work_on_the_callers_stream_comes_first(gpu):
    torch = pytest.importorskip("torch")
    source = torch.from_numpy(random_signal("float", 100_000)).to(gpu)
    expected, target = arrays.harmonic(source), torch.zeros_like(source)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(400_000_000)
        target.copy_(source)
        assert torch.equal(arrays.harmonic(target), expected)


@pytest.mark.parametrize(
    ("function", "shape", "settings", "cause"),
    [
        ("hpss", 5000, {"kernel_size": 16}, "kernel_size is 16, but an even"),
        ("hpss", 5000, {"hop_length": 2048}, "hop_length is 2048.*cannot be inverted"),
        ("hpss", 5000, {"win_length": 100, "hop_length": 200}, "cannot be inverted"),
        ("hpss", 5000, {"margin": 0.5}, "margin is 0.5"),
        ("stft", 5000, {"n_fft": 1023}, "n_fft is 1023"),
        ("stft", 5000, {"win_length": 4096}, "win_length is 4096"),
        ("stft", 5000, {"pad_mode": "wrap"}, "pad_mode: cannot read 'wrap'"),
        ("stft", 5000, {"dtype": np.float32}, "dtype is float32"),
        ("stft", 5000, {"out": np.zeros((1025, 10))}, "out is"),
        ("stft", 100, {"center": False}, "only 100 samples"),
        ("stft", (), {}, "1 or more dimensions"),
        ("istft", 5000, {}, "2 or more dimensions"),
        (
            "istft",
            (1025, 9),
            {"n_fft": 1024},
            "n_fft is 1024, but stft_matrix has 1025 bins",
        ),
        ("istft", (1025, 9), {"hop_length": 2048}, "cannot be inverted"),
        ("istft", (1025, 9), {"length": -1}, "length is -1"),
    ],
)
def test_bad_arguments(function, shape, settings, cause):
    with pytest.raises(gpudsp.ParameterError, match=cause):
        getattr(arrays, function)(np.ones(shape), **settings)


def test_integers_are_refused():
    with pytest.raises(gpudsp.ParameterError, match="array of int16"):
        arrays.stft(np.ones(5000, np.int16))
