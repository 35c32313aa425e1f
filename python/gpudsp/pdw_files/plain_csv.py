# SPDX-License-Identifier: GPL-3.0-or-later
"""PDWs from plain CSV, as pdw_sink and scripts write it, which NumPy parses in bulk."""

from __future__ import annotations

import io
import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from .._native import pdw_dtype
from .columns import COUNTS, NAMES, Columns, flags_of, modulations_of

_BATCH_BYTES = 1 << 22
_EMPTY = b"nan"
_TEXTS = {"toa_utc": "S31", "modulation": "S24", "flags": "S64"}
_TIME_PATTERN = b"0000-00-00T00:00:00.000000000Z\0"


def read_plain_csv(path: Path) -> Columns | None:
    """None if it is not plain, or its last row is unfinished."""
    with path.open("rb") as file:
        header = file.readline(4096)
        if not re.fullmatch(rb"[a-z\d_]+(,[a-z\d_]+)+\r?\n", header):
            return None
        names = header.decode().rstrip().split(",")
        batches = []
        try:
            while text := file.read(_BATCH_BYTES) + file.readline(4096):
                batches.append(_parsed(text, names))
        except (ValueError, Warning):
            return None
    if not batches:
        return None
    return {
        name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]
    }


def _parsed(text: bytes, names: list[str]) -> Columns:
    if b'"' in text or not text.endswith(b"\n"):
        raise ValueError("a cell is quoted, or a row unfinished")
    text = text.replace(b"\r\n", b"\n") if b"\r" in text else text
    # Twice, since neighbouring empty cells share a comma.
    for end in (b",", b",", b"\n"):
        text = text.replace(b"," + end, b"," + _EMPTY + end)
    types = [(name, _parsed_type(name)) for name in names]
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # NumPy 1 only warns of 1.2e11 as an integer
        rows = np.loadtxt(io.BytesIO(text), types, comments=None, delimiter=",", ndmin=1)
        return {name: _decoded(name, rows[name]) for name in names if name in NAMES}


def _parsed_type(name: str) -> Any:
    if name not in NAMES:
        return "S1"
    return np.float64 if name in COUNTS else _TEXTS.get(name, pdw_dtype[name])


def _decoded(name: str, cells: Any) -> Any:
    if name in COUNTS:
        counts = np.where(np.isnan(cells), 0, cells)
        if (counts % 1).any():
            raise ValueError("a count is not whole")
        return counts.astype(np.int64)
    if name not in _TEXTS:
        return cells.copy()
    values = np.zeros(len(cells), pdw_dtype[name])
    known = cells != _EMPTY
    if name == "toa_utc":
        values[:] = "NaT"
        values[known] = _times(cells[known])
    else:
        texts, places = np.unique(cells[known], return_inverse=True)
        codes = (flags_of if name == "flags" else modulations_of)(texts.astype(str))
        values[known] = np.array(codes, values.dtype)[places]
    return values


def _times(cells: Any) -> Any:
    pattern = np.frombuffer(_TIME_PATTERN, np.uint8)
    letters = cells.view(np.uint8).reshape(-1, len(pattern))
    is_mark = pattern != ord("0")
    if (letters[:, is_mark] != pattern[is_mark]).any():
        raise ValueError("a time is in another form")
    if ((cells < b"1678") | (cells > b"2262")).any():
        raise ValueError("a time may not fit in 64 bits")
    return cells.astype(f"S{_TIME_PATTERN.index(b'Z')}").astype("M8[ns]")
