# SPDX-License-Identifier: GPL-3.0-or-later
"""Separation on the GPU, beside PyTorch's STFT with CuPy's median filter."""

from __future__ import annotations

from functools import partial
from typing import Any

import cupy as cp
import torch
from cupyx.scipy.ndimage import median_filter
from gnuradio import gpudsp, gr

from .arrays import gpu_seconds
from .flowgraphs import connected, flowgraph_seconds
from .measuring import print_heading, print_row
from .workloads import MEDIAN_LENGTHS, separation_signal

_OTHER_LENGTHS = (3, 33, 63, 65, 127, 129, 257, 513, 1023)
_FLOWGRAPH_PASSES = 4  # times the large workloads' size, so that starting up is little


class Peer:
    """Gives its result where the signal lies."""

    def __init__(self, signal: Any, length: int) -> None:
        self.signal, self.length = signal, length
        self.pinned_result = signal.clone().pin_memory() if signal.is_pinned() else None
        window = torch.hann_window(2048, device="cuda")
        self.framing = {"n_fft": 2048, "hop_length": 512, "window": window}

    def __call__(self) -> Any:
        frames = torch.stft(
            self.signal.cuda(), pad_mode="constant", return_complex=True, **self.framing
        ).T
        levels = cp.asarray(frames.abs().contiguous())
        steady, sudden = (
            torch.as_tensor(median_filter(levels, shape), device="cuda").square()
            for shape in ((self.length, 1), (1, self.length))
        )
        frames = frames * (steady / (steady + sudden))
        part = torch.istft(frames.T, length=len(self.signal), **self.framing)
        if self.pinned_result is not None:
            return self.pinned_result.copy_(part)
        return part.to(self.signal.device)


def _harmonic(signal: Any, length: int) -> Any:
    array = cp.asarray(signal) if signal.is_cuda else signal.numpy()
    return partial(gpudsp.arrays.harmonic, array, kernel_size=length, device="cuda")


def _check_agreement(ours: Any, theirs: Any) -> None:
    ours, theirs = cp.asarray(ours), cp.asarray(theirs.cuda())
    if not cp.linalg.norm(ours - theirs) < 1e-4 * cp.linalg.norm(theirs):
        raise gpudsp.Error("gpudsp and the peer disagree, so their times mean nothing")


def _flowgraph(signal: Any, count: int, in_parts: bool) -> gr.top_block:
    common = {"type": "float", "device": "cuda"}
    kinds = (
        (gpudsp.stft, gpudsp.median_mask, gpudsp.istft)
        if in_parts
        else (gpudsp.separator,)
    )
    return connected(
        gpudsp._native.pinned_source(signal, count, "cuda"),
        *(kind(**common) for kind in kinds),
        gpudsp._native.device_sink(signal.itemsize, "cuda"),
    )


def _run_transforms(signal: Any, repeats: int) -> None:
    framing, array = Peer(signal, 31).framing, cp.asarray(signal)
    ours = partial(gpudsp.arrays.stft, array)
    theirs = partial(torch.stft, signal, return_complex=True, **framing)
    inverses = (
        partial(gpudsp.arrays.istft, ours()),
        partial(torch.istft, theirs(), **framing),
    )
    for name, pair in (("stft", (ours, theirs)), ("istft", inverses)):
        own, peer = (gpu_seconds(work, repeats) for work in pair)
        print_row(f"{name} alone, on the device", len(signal), own, "PyTorch", peer)


def run(samples: int, repeats: int, link: float) -> None:
    print_heading("Harmonic part, GPU")
    noise = separation_signal(samples)
    count, host = len(noise), torch.from_numpy(noise)
    places = {
        "on the device": host.cuda(),
        "pinned": host.pin_memory(),
        "NumPy array": host,
    }
    for length in MEDIAN_LENGTHS:
        for place, signal in places.items():
            ours, peer = _harmonic(signal, length), Peer(signal, length)
            _check_agreement(ours(), peer())
            times = gpu_seconds(ours, repeats), gpu_seconds(peer, repeats)
            print_row(f"median {length}, {place}", count, times[0], "CuPy", times[1])

    def on_device(length: int) -> float:
        return gpu_seconds(_harmonic(places["on the device"], length), repeats)

    usual = on_device(31)
    for length in _OTHER_LENGTHS:
        linear = usual * max(length / 31, 1)
        case = f"median {length}, on the device"
        print_row(case, count, on_device(length), "linear from median 31", linear)

    _run_transforms(places["on the device"], repeats)

    streamed = _FLOWGRAPH_PASSES * samples
    limit = max(
        (streamed * noise.itemsize / link, "the link alone"),
        (streamed * usual / count, "the array function"),
    )
    for case, in_parts in (("stft, median_mask, istft", True), ("separator", False)):
        seconds = flowgraph_seconds(
            repeats, partial(_flowgraph, noise, streamed, in_parts)
        )
        print_row(f"flowgraph: {case}", streamed, seconds, limit[1], limit[0])
