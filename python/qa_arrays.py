# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp.arrays.pdws takes arrays as users have them."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from gnuradio import gpudsp

from qa_support import signals
from qa_support.signals import FIXED, RATE, assert_same_pdws

pdws = gpudsp.arrays.pdws


@pytest.fixture(scope="module")
def signal():
    return signals.random_scene(200_000)


@pytest.fixture(scope="module")
def expected(signal):
    return pdws(signal, RATE, device="cpu", **FIXED)


def read_only(array):
    return np.frombuffer(array.tobytes(), array.dtype)


def misaligned(array):
    return np.frombuffer(b"x" + array.tobytes(), array.dtype, offset=1)


@pytest.mark.parametrize(
    "form",
    [
        lambda x: x.astype(np.complex128),
        lambda x: x.astype(">c8"),
        lambda x: np.repeat(x, 2)[::2],
        lambda x: np.stack([x.real, x.imag]).T,
        lambda x: x.tolist(),
        read_only,
        misaligned,
    ],
)
def test_forms_of_the_same_samples(form, signal, expected, any_device):
    assert_same_pdws(pdws(form(signal), RATE, device=any_device, **FIXED), expected)


@pytest.mark.parametrize("name", ["cs8", "cu8"])
def test_bytes_need_no_format(name, signal):
    stored = signals.encode(signal, name)
    assert_same_pdws(pdws(stored, RATE), pdws(signals.decode(stored, name), RATE))


@pytest.mark.parametrize(
    ("samples", "name", "message"),
    [
        (np.zeros(8, np.int16), None, "sc16q11 .* or cs16"),
        (np.zeros(8, np.float32), None, "could be a real signal"),
        (np.zeros(8, np.int32), None, "cannot read an array of int32"),
        (np.zeros(7, np.int16), "cs16", "whole I and Q pairs"),
        (np.zeros((2, 8), np.int16), "cs16", "whole I and Q pairs"),
        (np.zeros((2, 8), np.complex64), None, "one dimension"),
        (np.zeros(8, np.int8), "cu8", "does not describe"),
        (np.zeros(8, np.complex64), "sc16q11", "does not describe"),
        ("capture.cs8", None, "cannot read an array"),
    ],
)
def test_arrays_that_would_be_misread_are_refused(samples, name, message):
    with pytest.raises(gpudsp.ParameterError, match=message):
        pdws(samples, RATE, format=name)


@pytest.mark.parametrize("threshold", [0.1, "auto"])
def test_an_array_of_many_batches(threshold, remote_device):
    signal = np.tile(signals.random_scene(1_000_003), 19)
    assert_same_pdws(
        pdws(signal, RATE, threshold=threshold, device=remote_device),
        pdws(signal, RATE, threshold=threshold, device="cpu"),
    )


def test_results_outlive_later_calls_in_any_thread(any_device):
    scenes = [
        signals.random_scene(400_000, seed, (10, 20), (20, 60)) for seed in range(6)
    ]
    with ThreadPoolExecutor(3) as pool:
        results = list(
            pool.map(lambda x: pdws(x, RATE, device=any_device, **FIXED), scenes)
        )
    for scene, found in zip(scenes, results, strict=True):
        assert signals.spans(found) == signals.runs(scene)


def test_cupy_arrays(signal, expected, gpu):
    cupy, cupyx = pytest.importorskip("cupy"), pytest.importorskip("cupyx")
    resident = cupy.asarray(signal)
    pinned = resident.get(out=cupyx.empty_like_pinned(signal))
    shifted = cupy.concatenate([resident[:1], resident])[1:]
    forms = [resident, pinned, shifted, resident.astype(complex), resident.repeat(2)[::2]]
    for samples in forms:
        for device in ("auto", gpu, "cpu"):
            assert_same_pdws(pdws(samples, RATE, device=device, **FIXED), expected)
    assert len(pdws(resident[:0], RATE)) == 0


def test_torch_tensors(signal, expected, gpu):
    torch = pytest.importorskip("torch")
    tensor = torch.from_numpy(signal)
    lazily_conjugated = torch.from_numpy(signal.conj()).to(gpu).conj()
    forms = [
        tensor,
        tensor.pin_memory(),
        tensor.to(gpu).requires_grad_(),
        lazily_conjugated,
    ]
    for samples in [*forms, torch.view_as_real(tensor.to(gpu))]:
        assert_same_pdws(pdws(samples, RATE, **FIXED), expected)


@pytest.mark.parametrize("device", ["auto", "cpu"])
def test_a_device_array_is_read_after_the_work_that_fills_it(
    device, signal, expected, gpu
):
    torch = pytest.importorskip("torch")
    source = torch.from_numpy(signal).to(gpu)
    target = torch.zeros_like(source)
    pdws(target, RATE, device=device, **FIXED)
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(400_000_000)
        target.copy_(source)
        assert_same_pdws(pdws(target, RATE, device=device, **FIXED), expected)


def test_pdws_can_be_saved_and_joined(tmp_path):
    found = pdws(signals.random_scene(20_000), RATE)
    np.save(tmp_path / "a.npy", found)
    assert_same_pdws(gpudsp.read_pdws(tmp_path / "a.npy"), found)
    assert np.concatenate([found, found]).dtype == gpudsp.pdw_dtype


def test_very_many_pulses_come_back_whole_and_in_order(any_device):
    """Their PDWs are downloaded in several slices."""
    samples = np.tile(np.repeat(np.complex64([0, 0.5]), 12), 150_000)
    found = gpudsp.arrays.pdws(samples, 1, threshold=0.1, device=any_device)
    np.testing.assert_array_equal(found["toa_s"], 11.5 + 24 * np.arange(150_000))
    np.testing.assert_array_equal(found["pri_s"][1:], 24)
    np.testing.assert_allclose(found["amplitude"], 0.5, rtol=1e-6)
