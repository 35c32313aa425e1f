# SPDX-License-Identifier: GPL-3.0-or-later
"""The benchmarks behind `gpudsp bench`. docs/performance.md gives the method."""

from __future__ import annotations

import importlib
import importlib.util

from gnuradio import gpudsp

from . import emitters, files, flowgraphs, kernels, live, profiling, separation_cpu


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
        if only in (None, "arrays"):
            arrays.run(samples, repeats, link)
    elif only in (None, "arrays"):
        print("The array rows are left out: they need a GPU and CuPy.")
    if only in (None, "flowgraphs"):
        flowgraphs.run(samples, repeats, link, with_gpu=gpu is not None)
    devices = ["cpu", *(["cuda"] if gpu else [])]
    if only in (None, "files"):
        files.run(samples, repeats, devices)
    if only in (None, "emitters"):
        emitters.run(samples, repeats)
    if only == "kernels":
        kernels.run(samples, repeats, importlib.import_module("cupy") if link else None)
    if only == "profile":
        profiling.run(samples, repeats, devices)
    if only == "live":
        live.run(devices)
    if only == "endurance":
        importlib.import_module(f"{__name__}.endurance").run(devices[-1])
    if only in (None, "separation"):
        _run_separation(samples, repeats, link)


def _run_separation(samples: int, repeats: int, link: float | None) -> None:
    if link and importlib.util.find_spec("torch"):
        importlib.import_module(f"{__name__}.separation_gpu").run(samples, repeats, link)
    else:
        print("\nSeparation on the GPU is left out: it needs one, CuPy and PyTorch.")
    separation_cpu.run(samples, repeats)
