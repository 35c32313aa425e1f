# SPDX-License-Identifier: GPL-3.0-or-later
"""A small output: checked before the work, and replaced in one step after it."""

from __future__ import annotations

import contextlib
import secrets
import shutil
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path

from .._native import FileError, ParameterError


def _with_partners(paths: Collection[str]) -> Iterator[Path]:
    """And what is open, such as a dataset that SigMF metadata names."""
    for path in map(Path, paths):
        yield path
        if path.suffix.lower().startswith(".sigmf"):
            yield from map(path.with_suffix, (".sigmf-data", ".sigmf-meta"))
    yield from Path("/proc/self/fd").iterdir()


class WholeFile:
    """With no `kinds` it may have any extension."""

    def __init__(
        self, path: str, kinds: Collection[str], in_use: Collection[str]
    ) -> None:
        self.path, self.kind = path, Path(path).suffix.lower()
        if kinds and self.kind not in kinds:
            raise ParameterError(
                f"the name '{path}' does not say what to write; end it in "
                f"{' or '.join(kinds)}"
            )
        with self._writing():
            self.target = Path(path).resolve()
            self.refuse_if_among(in_use)
            if self.target.exists():
                if not self.target.is_file():
                    raise OSError("it is a folder, a pipe or a device")
                self.target.open("ab").close()
            tempfile.TemporaryFile(dir=self.target.parent).close()

    def refuse_if_among(self, in_use: Collection[str]) -> None:
        if any(map(self._is_also, _with_partners(in_use))):
            raise ParameterError(
                f"the output '{self.path}' is also an input or another output; write to "
                "another file"
            )

    def write(self, contents: bytes) -> None:
        draft = self.target.with_name(f"gpudsp-{secrets.token_hex(4)}.partial")
        with self._writing():
            try:
                draft.write_bytes(contents)
                if self.target.exists():
                    shutil.copymode(self.target, draft)
                draft.replace(self.target)
            finally:
                draft.unlink(missing_ok=True)

    def _is_also(self, other: Path) -> bool:
        if other.exists() and self.target.exists():
            return other.samefile(self.target)
        return other.resolve() == self.target

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, RuntimeError) as error:  # the latter for a loop of links
            cause = getattr(error, "strerror", None) or error
            raise FileError(f"cannot write '{self.path}': {cause}") from error
