# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp devices: what this machine offers."""

from __future__ import annotations

import argparse
from typing import Any

from .._native import DeviceError, devices, measure_link
from ..tables import in_bytes


def add_to(commands: Any) -> None:
    parser = commands.add_parser(
        "devices", help="list the CPU and the GPUs, and time each GPU's link"
    )
    parser.set_defaults(run=run)


def run(_given: argparse.Namespace) -> int:
    found = devices()
    for device in found:
        print(f"{device.name:8}{_described(device)}")
    if len(found) == 1:
        print("No NVIDIA GPU was found.")
    return 0


def _described(device: Any) -> str:
    text: str = device.description
    if device.memory_bytes:
        text += f", {in_bytes(device.memory_bytes)}"
    if device.capability:
        text += f", compute capability {device.capability}"
    if device.problem:
        return f"{text} - cannot be used: {device.problem}"
    if device.name == "cpu":
        return text
    try:
        link = measure_link(device.name)
    except DeviceError as error:
        return f"{text} - cannot be used: {error}"
    return (
        f"{text}, link {link.to_device / 1e9:.1f} GB/s in, {link.to_host / 1e9:.1f} out"
    )
