# SPDX-License-Identifier: GPL-3.0-or-later
"""PDWs from CSV, as it was written or as a spreadsheet saved it again."""

from __future__ import annotations

import codecs
import csv
import itertools
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from .columns import COUNTS, NAMES, Columns, flags_of, modulations_of, times_of
from .plain_csv import read_plain_csv

_BATCH_ROWS = 1 << 14
_WHOLE = ("start_sample", "width_samples", *COUNTS)
# A mark that cannot be one between groups of three digits.
_DECIMAL_MARK = re.compile(r"^-?0([.,])|([.,])(?:\d{1,2}|\d{4,}|\d+[eE].*)$")


def has_header(start: bytes) -> bool:
    """Whether a file's first bytes, in UTF-16 too, name a column that only PDWs have."""
    return b"start_sample" in start.replace(b"\0", b"").lower()


def read_csv(path: Path) -> Columns:
    return read_plain_csv(path) or _read_any_csv(path)


def _read_any_csv(path: Path) -> Columns:
    with path.open("rb") as file:
        is_wide = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    encoding = "utf-16" if is_wide else "utf-8-sig"
    with path.open(encoding=encoding, errors="replace", newline="") as lines:
        header = next((line for line in lines if "start_sample" in line.lower()), "")
        delimiter = max(",;\t", key=header.count)
        try:
            cells = next(csv.reader([header], delimiter=delimiter), [])
            names = [name.strip().lower() for name in cells]
            return _read_columns(names, _rows(path, lines, delimiter, names))
        except csv.Error as error:
            raise ValueError(error) from error


def _rows(
    path: Path, lines: Iterable[str], delimiter: str, names: list[str]
) -> Iterator[list[str]]:
    has_ended = True

    def noting_ends() -> Iterator[str]:
        nonlocal has_ended
        for line in lines:
            has_ended = line.endswith(("\n", "\r"))
            yield line

    for number, row in enumerate(csv.reader(noting_ends(), delimiter=delimiter), 1):
        if not any(map(str.strip, row)):
            continue
        if not has_ended and _is_cut(row, names):
            warnings.warn(f"'{path}' ends within a row, which is left out", stacklevel=2)
        elif any(row[len(names) :]):
            raise ValueError(
                f"row {number} has {len(row)} values for {len(names)} columns"
            )
        else:  # Excel can leave out the empty cells at a row's end
            yield row + [""] * (len(names) - len(row))


def _is_cut(row: list[str], names: list[str]) -> bool:
    try:
        flags_of(row[-1:] if names[-1] == "flags" else [])
    except ValueError:
        return True
    return len(row) < len(names)


def _read_columns(names: list[str], rows: Iterator[list[str]]) -> Columns:
    places = {name: names.index(name) for name in NAMES if name in names}
    for name in places:
        if names.count(name) > 1:
            raise ValueError(f"it has two columns {name}; rename one")
    pieces = {name: [_values(name, [], ".")] for name in places}
    point = None
    while batch := list(itertools.islice(rows, _BATCH_ROWS)):
        texts = {name: [row[at].strip() for row in batch] for name, at in places.items()}
        point = point or _decimal_mark(itertools.chain(*texts.values()))
        for name, own in texts.items():
            pieces[name].append(_values(name, own, point or "."))
    return {name: np.concatenate(own) for name, own in pieces.items()}


def _decimal_mark(texts: Iterable[str]) -> str | None:
    found = next(filter(None, map(_DECIMAL_MARK.search, texts)), None)
    return found[1] or found[2] if found else None


def _values(name: str, texts: Sequence[str], point: str) -> Any:
    if name == "flags":
        return np.array(flags_of(texts), np.uint32)
    if name == "toa_utc":
        return times_of(texts)
    if name == "modulation":
        return np.array(modulations_of(texts), np.uint16)
    if name in COUNTS:
        texts = [text or "0" for text in texts]
    try:
        if name in _WHOLE:
            return np.array([int(text) for text in texts], np.int64)
        if point == ".":
            return np.array([float(text or "nan") for text in texts])
    except ValueError:
        pass
    return np.array([_reformatted(name, text, point) for text in texts])


def _reformatted(name: str, text: str, point: str) -> float | int:
    """A number with a decimal comma or an exponent, or with its digits in groups."""
    whole, _, rest = text.partition(point)
    if re.fullmatch(r"-?[1-9]\d{0,2}([^\deE]\d{3})+", whole):
        whole = re.sub(r"(?<=\d)\D", "", whole)
    plain = f"{whole}.{rest}" if rest else whole
    try:
        value = float(plain or "nan")
    except ValueError:
        raise ValueError(f"the {name} '{text}' is no number") from None
    if name not in _WHOLE:
        return value
    if not value.is_integer():
        raise ValueError(f"the {name} '{text}' is no whole number")
    if int(Decimal(plain).as_tuple().exponent) > 0:
        raise ValueError(
            f"the {name} '{text}' has lost its last digits; have the spreadsheet show "
            "that column in full, and save it again"
        )
    return int(Decimal(plain))
