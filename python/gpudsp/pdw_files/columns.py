# SPDX-License-Identifier: GPL-3.0-or-later
"""From a file's columns to an array. A reader's ValueError says what is wrong."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .._native import MODULATIONS, ParameterError, flag_names, parse_time, pdw_dtype

Pdws = np.ndarray[Any, Any]
Columns = Mapping[str, Any]

NAMES: tuple[str, ...] = pdw_dtype.names
COUNTS = ("chips", "emitter")  # empty in text where they are 0
_NEEDED = ("start_sample", "width_samples")
_FLAGS = {name: 1 << bit for bit in range(32) if (name := flag_names(1 << bit))}


def as_pdws(columns: Columns) -> Pdws:
    for name in _NEEDED:
        if name not in columns:
            raise ValueError(f"it has no column {name}")
    words = np.zeros(len(columns[_NEEDED[0]]), pdw_dtype)
    for name in NAMES:
        if name in columns:
            words[name] = columns[name]
        elif pdw_dtype[name].kind in "fM":
            words[name] = "NaT" if name == "toa_utc" else np.nan
    return words


def check_version(version: int) -> None:
    if version > 1:
        raise ValueError(f"its format is version {version}; use a later gr-gpudsp")


def modulations_of(texts: Sequence[str]) -> list[int]:
    codes = {name: code for code, name in enumerate(MODULATIONS)}
    if unknown := set(texts) - codes.keys():
        raise ValueError(f"'{min(unknown)}' is no modulation")
    return [codes[text] for text in texts]


def flags_of(texts: Sequence[str]) -> list[int]:
    masks = {}
    for text in set(texts):
        names = set(filter(None, text.split("|")))
        if unknown := names - _FLAGS.keys():
            raise ValueError(f"'{min(unknown)}' is no flag")
        masks[text] = sum(_FLAGS[name] for name in names)
    return [masks[text] for text in texts]


def times_of(texts: Sequence[str]) -> Any:
    unknown = np.iinfo(np.int64).min
    try:
        times = [
            parse_time(text) if text not in ("", "NaT") else unknown for text in texts
        ]
    except ParameterError as error:
        raise ValueError(
            f"a toa_utc is not ISO 8601 ({str(error).partition(';')[0]}); have a "
            "spreadsheet import that column as text, or delete it"
        ) from None
    return np.array(times, np.int64).view("M8[ns]")
