# SPDX-License-Identifier: GPL-3.0-or-later
"""--profile, for every command that works on samples."""

from __future__ import annotations

import argparse
import sys

from .._native import ParameterError
from ..profiling import profile
from .whole_file import WholeFile


def add_profile_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--profile", action="store_true", help="show where the time went, block by block"
    )
    parser.add_argument("--profile-json", metavar="JSON", help="save that as JSON")


def run_profiled(given: argparse.Namespace) -> int:
    """Runs the command, under a profile if it asks for one."""
    path = getattr(given, "profile_json", None)
    if not getattr(given, "profile", False) and path is None:
        return int(given.run(given))
    if getattr(given, "cluster", None):
        raise ParameterError(
            "a profile sees only this process, and not a cluster's workers; profile one "
            "file without --cluster"
        )
    file = None if path is None else WholeFile(path, (".json",), _other_paths(given))
    with profile() as taken:
        status = int(given.run(given))
    if given.profile:
        print(f"\n{taken}", file=sys.stderr)
    if file is not None:
        file.write(f"{taken.json()}\n".encode())
    return status


def _other_paths(given: argparse.Namespace) -> list[str]:
    values = [value for name, value in vars(given).items() if name != "profile_json"]
    flat = [
        own for value in values for own in (value if type(value) is list else [value])
    ]
    return [text for text in flat if str(text).lower().endswith(".json")]
