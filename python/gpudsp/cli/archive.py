# SPDX-License-Identifier: GPL-3.0-or-later
"""The recordings of one `gpudsp pdw`: where each one's PDWs go, and which have failed."""

from __future__ import annotations

import argparse
import contextlib
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .._native import Error, ParameterError
from .messages import say
from .shared_table import SharedTable

_FIELD = re.compile(r"\{(name|folder)\}")
_NOT_CSV = (".h5", ".hdf5", ".hdf", ".npy", ".sigmf", ".sigmf-meta", ".sigmf-data")


class Archive(contextlib.ExitStack):
    """`recordings` holds the flags for each file, as if it were the only one."""

    def __init__(self, given: argparse.Namespace) -> None:
        super().__init__()
        self.failed: dict[str, Error] = {}
        self._is_single = len(given.files) == 1
        files = _once_each(given.files)
        outputs = given.outputs or ["-"]
        shared = [] if self._is_single else [o for o in outputs if not _FIELD.search(o)]
        self.recordings = [
            argparse.Namespace(
                **{
                    **vars(given),
                    "file": file,
                    "outputs": [_filled(o, file) for o in outputs if o not in shared],
                    "emitter_table": given.emitter_table
                    and _filled(given.emitter_table, file),
                }
            )
            for file in files
        ]
        self._tables: list[SharedTable] = []
        if not self._is_single:
            _check_apart(self.recordings, shared)
        if shared:
            self._share(shared)

    def _share(self, paths: list[str]) -> None:
        with contextlib.ExitStack() as opened:
            self._tables = [opened.enter_context(SharedTable(path)) for path in paths]
            folder = opened.enter_context(tempfile.TemporaryDirectory(prefix="gpudsp-"))
            self.push(opened.pop_all())
        for number, own in enumerate(self.recordings):
            own.rows = Path(folder, f"{number}.csv")
            own.outputs.append(str(own.rows))

    def announce(self, own: argparse.Namespace) -> None:
        if not self._is_single:
            say(f"{own.file}:")

    @contextlib.contextmanager
    def going_on_after_errors(self, own: argparse.Namespace) -> Iterator[None]:
        try:
            yield
        except Error as error:
            if self._is_single:
                raise
            self.failed[own.file] = error
            say(f"error: {own.file}: {error}")

    def add(self, own: argparse.Namespace) -> None:
        """Call once a recording's outputs are complete."""
        for table in self._tables:
            table.add(own.file, own.rows)
        if self._tables:
            own.rows.unlink()

    def conclude(self) -> int:
        if not self.failed:
            return 0
        share = f"{len(self.failed)} of {len(self.recordings)}"
        say(f"error: {share} files failed: {', '.join(self.failed)}")
        is_misuse = len(self.failed) == len(self.recordings) and all(
            isinstance(error, ParameterError) for error in self.failed.values()
        )
        return 2 if is_misuse else 1


def _place_of(path: str) -> object:
    """The same for every name of a file, whether it exists or not."""
    try:
        status = Path(path).stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


def _metadata_of(path: str) -> str:
    return re.sub(r"(?i)\.sigmf-data$", ".sigmf-meta", path)


def _once_each(files: list[str]) -> list[str]:
    """A pattern such as * names both files of a SigMF recording."""
    if "-" in files and len(files) > 1:
        raise ParameterError("- reads standard input, and must be the only FILE")
    first_names: dict[object, str] = {}
    for file in files:
        first_names.setdefault(_place_of(_metadata_of(file)), file)
    return list(first_names.values())


def _filled(output: str, file: str) -> str:
    fields = {"name": Path(file).stem, "folder": str(Path(file).parent)}
    return _FIELD.sub(lambda field: fields[field[1]], output)


def _check_apart(recordings: list[argparse.Namespace], shared: list[str]) -> None:
    for path in shared:
        if Path(path).suffix.lower() in _NOT_CSV:
            raise ParameterError(
                f"several recordings can share only a CSV file, and not '{path}'; give "
                f"each its own, as in -o '{{name}}{Path(path).suffix}'"
            )
    inputs = {
        _place_of(name): own.file
        for own in recordings
        for name in (
            own.file,
            _metadata_of(own.file),
            re.sub(r"(?i)-meta$", "-data", own.file),
        )
    }
    writers: dict[object, str | None] = {}
    written = [(None, path) for path in shared] + [
        (own.file, path)
        for own in recordings
        for path in (*own.outputs, own.emitter_table)
        if path
    ]
    for file, path in written:
        for place in {_place_of(path), _place_of(_metadata_of(path))}:
            # A recording may be annotated; the search itself refuses its other outputs.
            if inputs.get(place, file) != file:
                raise ParameterError(
                    f"the output '{path}' is also an input; write to another file"
                )
            if place in writers:
                raise ParameterError(
                    f"two outputs would go to '{path}'; tell them apart with {{name}} "
                    "and {folder}"
                )
            writers[place] = file
