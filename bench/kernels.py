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


def chain_on_device(device: str, samples: int, sources: list[Any]) -> Any:
    kernels = [gpudsp.kernel(source, device=device) for source in sources]
    ends = _native.device_source(8, samples, device), _native.device_sink(8, device)
    return connected(ends[0], *kernels, ends[1])


def run(samples: int, repeats: int, cupy: Any) -> None:
    _compare("cpu", np, min(samples, 1 << 24), repeats, lambda: None)
    if cupy is not None:
        _compare("cuda", cupy, samples, repeats, cupy.cuda.runtime.deviceSynchronize)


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
        x = xp.ones(samples, dtype)
        ours = timed(kernel("x * 3", f"{name} x", f"{name} y"), x)
        row(f"x * 3, {name}", ours, "a copy", timed(xp.copy, x))
        print(f"{'':42}{2 * x.nbytes / ours / 1e9:10.0f} GB/s read and written")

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
    streamed = 16 * samples
    together, apart = (
        flowgraph_seconds(repeats, partial(chain_on_device, device, streamed, sources))
        for sources in ([STEPS], STEPS)
    )
    print_row("flowgraph: three fused", streamed, together, "three blocks", apart)
