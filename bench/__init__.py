# SPDX-License-Identifier: GPL-3.0-or-later
"""The benchmarks behind `gpudsp bench`. docs/performance.md gives the method."""

from __future__ import annotations

import importlib
import importlib.util

from gnuradio import gpudsp

from . import flowgraphs


def run(only: str | None, samples: int, repeats: int) -> None:
    cpu, *gpus = gpudsp.devices()
    gpu = next((found for found in gpus if not found.problem), None)
    print(f"{gpu.description if gpu else 'No GPU'}; CPU with {cpu.description}")
    print(f"Medians of {repeats} runs. A ratio above 1 is in gpudsp's favour.")

    link = None
    if gpu and importlib.util.find_spec("cupy"):
        arrays = importlib.import_module(f"{__name__}.arrays")
        link = arrays.link_bytes_per_second(repeats)
        print(f"Link from pinned memory: {link / 1e9:.1f} GB/s")
        if only != "flowgraphs":
            arrays.run(samples, repeats, link)
    elif only != "flowgraphs":
        print("The array rows are left out: they need a GPU and CuPy.")
    if only != "arrays":
        flowgraphs.run(samples, repeats, link, with_gpu=gpu is not None)
