# SPDX-License-Identifier: GPL-3.0-or-later
"""Users' kernels beside the memory's bandwidth, beside CuPy and NumPy, and fused."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from gnuradio import gpudsp
from gnuradio.gpudsp import _native

from .flowgraphs import connected, flowgraph_seconds
from .measuring import median_of, print_heading, print_row, seconds_of

STEPS = ["x * 0.5f", "x + complex(1, -1)", "x * conj(x)"]


def chain_on_device(
    device: str, samples: int, sources: list[Any], ring_items: int = 0
) -> Any:
    writers = [_native.device_source(8, samples, device)]
    writers += [gpudsp.kernel(source, device=device) for source in sources]
    for writer in writers if ring_items else ():
        writer.set_min_output_buffer(ring_items)
    return connected(*writers, _native.device_sink(8, device))


def _kernel_seconds(work: Callable[[], object]) -> float:
    with gpudsp.profile() as taken:
        work()
    return float(taken.report["blocks"][0]["kernel_seconds"]["total"])


def _copy_on_gpu(to: Any, source: Any) -> None:
    to.data.copy_from_device_async(source.data, source.nbytes)


def run(samples: int, repeats: int, cupy: Any) -> None:
    _compare("cpu", np, min(samples, 1 << 24), repeats, lambda: None)
    if cupy is not None:
        _compare("cuda", cupy, samples, 5 * repeats, cupy.cuda.runtime.deviceSynchronize)


def _compare(
    device: str, xp: Any, samples: int, repeats: int, wait: Callable[[], None]
) -> None:
    def timed(work: Callable[..., object], *arrays: Any) -> float:
        def finished() -> None:
            work(*arrays)
            wait()

        return median_of(repeats, lambda: seconds_of(finished))

    def row(case: str, ours: float, rival: str, theirs: float) -> None:
        print_row(case, samples, ours, rival, theirs)

    kernel = partial(gpudsp.arrays.kernel, device=device)
    peer = xp.__name__
    print_heading(f"Kernels on {device}")
    for name, dtype in (
        ("short", "int16"),
        ("float", "float32"),
        ("complex", "complex64"),
    ):
        x = xp.empty(8 * samples, "uint8").view(dtype)  # as many bytes of each type
        x[:] = 1
        scale = kernel("x * 3", f"{name} x", f"{name} y")
        copy = timed(np.copy, x) if xp is np else timed(_copy_on_gpu, xp.empty_like(x), x)
        ours = timed(scale, x)
        alone = median_of(repeats, partial(_kernel_seconds, partial(scale, x)))
        print_row(f"x * 3, {name}", x.size, ours, "a copy", copy)
        call, own, copied = (
            f"{2 * x.nbytes / took / 1e9:.0f}" for took in (ours, alone, copy)
        )
        print(f"    GB/s read and written: call {call}, kernel {own}, copy {copied}")

    fused = timed(kernel(STEPS), x)
    first, second, third = map(kernel, STEPS)
    row("three fused", fused, "three apart", timed(lambda: third(second(first(x)))))

    def same_steps(x: Any) -> Any:
        x = x * np.float32(0.5) + np.complex64(1 - 1j)
        return x * xp.conj(x)

    row("three fused", fused, peer, timed(same_steps, x))
    if peer == "cupy":
        row("three fused", fused, "cupy.fuse", timed(xp.fuse(same_steps), x))
    row(
        "FM: arg(x * conj(x[-1]))",
        timed(kernel("arg(x * conj(x[-1]))", outputs="float y"), x),
        peer,
        timed(lambda: xp.angle(x[1:] * xp.conj(x[:-1]))),
    )
    row(
        "mixer: x * expj(w * n)",
        timed(kernel("x * expj(w * n)", params={"w": 0.1}), x),
        peer,
        timed(lambda: x * xp.exp(0.1j * xp.arange(samples)).astype("complex64")),
    )
    streamed = 16 * samples if xp is np else 64 * samples
    for rings, ring_items in (("default", 0), ("2^25", 1 << 25))[: 1 if xp is np else 2]:
        together, apart = (
            flowgraph_seconds(
                min(repeats, 7),
                partial(chain_on_device, device, streamed, sources, ring_items),
            )
            for sources in ([STEPS], STEPS)
        )
        print_row(
            f"flowgraph, {rings} rings: three fused",
            streamed,
            together,
            "three blocks",
            apart,
        )
