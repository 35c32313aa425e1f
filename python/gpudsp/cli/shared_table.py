# SPDX-License-Identifier: GPL-3.0-or-later
"""One CSV table for the PDWs of several recordings."""

from __future__ import annotations

import contextlib
import os
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

from .._native import FileError
from .partial_files import OutputWatch

_CHUNK_BYTES = 1 << 22


class SharedTable:
    """The file keeps what it holds until the first recording is added."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._is_new = path != "-" and not os.path.lexists(path)
        self._has_header = False
        with self._writing():
            target = os.dup(sys.stdout.fileno()) if path == "-" else path
            self._file = open(target, "ab")  # noqa: SIM115
        self._watch = OutputWatch([path])

    def __enter__(self) -> SharedTable:
        return self

    def __exit__(self, raised: type | None, *_rest: object) -> None:
        with contextlib.suppress(OSError):  # add() has reported it
            self._file.close()
        if self._is_new and not self._has_header:
            Path(self._path).unlink(missing_ok=True)
        elif raised is not None:
            self._watch.set_aside()

    def add(self, recording: str, rows: Path) -> None:
        cell = _cell_for(recording) + b","
        with self._writing(), rows.open("rb") as own:
            header = own.readline()
            if not self._has_header:
                if self._path != "-" and stat.S_ISREG(
                    os.fstat(self._file.fileno()).st_mode
                ):
                    self._file.truncate(0)
                self._has_header = True
                self._file.write(b"file," + header)
            while lines := own.read(_CHUNK_BYTES) + own.readline():
                self._file.write(cell + lines[:-1].replace(b"\n", b"\n" + cell) + b"\n")
            self._file.flush()

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            failure = FileError(f"cannot write '{self._path}': {error.strerror}")
            failure.errno = error.errno
            raise failure from error


def _cell_for(path: str) -> bytes:
    # A spreadsheet would take some names for a formula, a number or a date.
    cell = os.fsencode(
        path if path[:1].isalpha() or path.startswith(("/", "./", "../")) else f"./{path}"
    )
    is_plain = not any(mark in cell for mark in b'",;\t\r\n')
    return cell if is_plain else b'"' + cell.replace(b'"', b'""') + b'"'
