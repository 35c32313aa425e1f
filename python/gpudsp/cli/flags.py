# SPDX-License-Identifier: GPL-3.0-or-later
"""Command-line flags, made from the blocks' tables of settings."""

from __future__ import annotations

import argparse
import contextlib
import math
import re
from collections.abc import Collection, Iterator
from typing import Any

from .._native import CompileError, ParameterError, parse_number


def flag_for(name: str) -> str:
    return "--rate" if name == "sample_rate" else "--" + name.replace("_", "-")


def add_flags(
    parser: argparse.ArgumentParser, blocks: Collection[Any], without: Collection[str]
) -> None:
    rows = {row.name: row for block in blocks for row in block.parameters()}
    for name, row in rows.items():
        if name in without:
            continue
        if row.default == "false":
            parser.add_argument(flag_for(name), action="store_true", help=row.help)
        else:
            default = f" (default: {row.default})" if row.default else ""
            parser.add_argument(
                flag_for(name),
                dest=name,
                metavar=row.unit.upper() or name.rpartition("_")[2].upper(),
                help=row.help + default,
            )


def settings_for(block: Any, given: argparse.Namespace) -> dict[str, Any]:
    return {row.name: getattr(given, row.name, None) for row in block.parameters()}


def number_of(given: argparse.Namespace, name: str) -> float | None:
    """For a flag that no block takes."""
    text = getattr(given, name)
    try:
        value = None if text is None else float(parse_number(text))
    except ParameterError as error:
        raise ParameterError(f"{name}: {error}") from error
    if value is not None and math.isinf(value):
        raise ParameterError(f"{name} is {text}; give a finite number")
    return value


def whole_number_of(
    given: argparse.Namespace, name: str, least: int, most: int
) -> int | None:
    with errors_naming_flags(given):
        value = number_of(given, name)
        if value is not None and not (
            least <= value <= most and abs(value - round(value)) < 1e-6
        ):
            raise ParameterError(
                f"{name} is {value:g}; give a whole number from {least} to {most}"
            )
    return None if value is None else round(value)


@contextlib.contextmanager
def errors_naming_flags(given: argparse.Namespace) -> Iterator[None]:
    """Rewrites the settings that a ParameterError names as the flags that were typed."""

    def as_flag(match: re.Match[str]) -> str:
        return flag_for(match[0]) if match[0] in vars(given) else match[0]

    try:
        yield
    except CompileError:
        raise  # it quotes the user's source
    except ParameterError as error:
        quoted_or_name = r"'[^']*'|^\w+|\w+_\w+"
        raise ParameterError(re.sub(quoted_or_name, as_flag, str(error))) from error
