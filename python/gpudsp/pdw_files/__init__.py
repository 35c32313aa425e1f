# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads PDW files back."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from .._native import Error, FileError
from .binary import read_hdf5, read_npy
from .columns import Pdws, as_pdws
from .sigmf import SigmfFile, read_sigmf
from .text import has_header, read_csv

_SIGNATURES = {b"\x89HDF": read_hdf5, b"\x93NUM": read_npy}


def read_pdws(path: str | os.PathLike[str]) -> Pdws:
    """Return the PDWs in a file that this module wrote, as an array of `pdw_dtype`.

    The file is CSV, HDF5, NumPy or SigMF, whatever its name. A CSV file may have been
    saved again by a spreadsheet. A column that the file lacks is NaN or NaT.
    """
    place = _metadata_for(path)
    with _reading(place):
        start = _start_of(place)
        if _is_json(start):
            return read_sigmf(place).pdws
        return as_pdws(_SIGNATURES.get(start[:4], read_csv)(place))


def read_if_pdws(path: str) -> Pdws | SigmfFile | None:
    """For a file that may be a recording instead, which gives None. SigMF may be both."""
    place = _metadata_for(path if os.path.exists(path) else f"{path}.sigmf-meta")
    with _reading(place):
        if path == "-" or not place.is_file():
            return None
        start = _start_of(place)
        if _is_json(start) and (b'"global"' in start or b'"annotations"' in start):
            return read_sigmf(place)
    return read_pdws(place) if start[:4] in _SIGNATURES or has_header(start) else None


def _metadata_for(path: str | os.PathLike[str]) -> Path:
    return Path(
        re.sub(r"(?i)\.sigmf-data(?=(\.partial)?$)", ".sigmf-meta", os.fspath(path))
    )


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1 << 16)


def _is_json(start: bytes) -> bool:
    return start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")


@contextlib.contextmanager
def _reading(place: Path) -> Iterator[None]:
    try:
        yield
    except Error:
        raise
    except OSError as error:
        failure = FileError(f"cannot read '{place}': {error.strerror or error}")
        failure.errno = error.errno
        raise failure from error
    except (ValueError, TypeError, OverflowError, EOFError, RecursionError) as error:
        raise FileError(f"cannot read PDWs from '{place}': {error}") from error
