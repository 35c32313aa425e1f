# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp kernel analyze: what the kernels in a file need of a GPU."""

from __future__ import annotations

import argparse
import json
from typing import Any

from .._native import analyze_kernels, kernel
from ..tables import aligned
from .flags import add_flags, errors_naming_flags, settings_for


def add_to(commands: Any) -> None:
    parser = commands.add_parser("kernel", help="look into kernels of your own")
    analyze = parser.add_subparsers(required=True, metavar="ACTION").add_parser(
        "analyze",
        help="show each kernel's registers, memory and occupancy",
        description="Show each kernel's registers, memory and occupancy, and the best "
        "block size. The ports and params matter only to a file of expressions.",
    )
    analyze.add_argument("file", metavar="FILE.cu", help="CUDA source, or expressions")
    analyze.add_argument(
        "--capability",
        default="",
        metavar="X.Y",
        help="work the figures out for such a GPU (default: the one at hand, or 8.6)",
    )
    analyze.add_argument("--json", action="store_true", help="print JSON")
    add_flags(analyze, (kernel,), without=("source", "file", "blocks", "items_per_block"))
    analyze.set_defaults(run=run)


def run(given: argparse.Namespace) -> int:
    with errors_naming_flags(given):
        report = json.loads(
            analyze_kernels(settings_for(kernel, given), given.capability)
        )
    if given.json:
        print(json.dumps(report, indent=2))
        return 0
    origin = "the compiler and CUDA's occupancy calculator"
    if report["device"]:
        origin = f"the compiler and the driver of {report['device']}"
    print(f"For compute capability {report['capability']}, from {origin}:")
    for own in report["kernels"]:
        print(f"\n{own['name']}", *aligned(_rows(own), left=(0, 1)), sep="\n  ")
    return 0


def _rows(own: dict[str, Any]) -> list[tuple[str, str]]:
    shared = (
        f"{own['static_shared_bytes']} static and {own['dynamic_shared_bytes']} dynamic"
    )
    spills = f", and spills {own['spilled_bytes']}" if own["spilled_bytes"] else ""
    return [
        ("registers", f"{own['registers']} a thread"),
        ("shared memory", f"{shared} bytes a block"),
        ("local memory", f"{own['local_bytes']} bytes a thread{spills}"),
        ("occupancy", _occupancy(own["given"])),
        ("best block size", _occupancy(own["best"])),
    ]


def _occupancy(use: dict[str, Any]) -> str:
    limits = " and ".join(use["limited_by"])
    return (
        f"{use['threads']} threads: {use['occupancy']:.0%}, {use['blocks']} to a "
        f"multiprocessor{f', limited by {limits}' if limits else ''}"
    )
