# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp devices: what this machine offers."""

from __future__ import annotations

import argparse
from typing import Any

from .._native import devices


def add_to(commands: Any) -> None:
    parser = commands.add_parser("devices", help="list the CPU and the GPUs")
    parser.set_defaults(run=run)


def run(_given: argparse.Namespace) -> int:
    found = devices()
    for device in found:
        problem = f" - cannot be used: {device.problem}" if device.problem else ""
        print(f"{device.name:8}{device.description}{problem}")
    if len(found) == 1:
        print("No NVIDIA GPU was found.")
    return 0
