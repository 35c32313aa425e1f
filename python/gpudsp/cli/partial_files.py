# SPDX-License-Identifier: GPL-3.0-or-later
"""Keeps the outputs that a failure left incomplete from passing for whole."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from .messages import say


class OutputWatch:
    """Make it before the outputs are written."""

    def __init__(self, outputs: Iterable[str]) -> None:
        self._before = {path: _state_of(path) for path in _files_of(outputs)}

    def set_aside(self) -> None:
        """Renames those that have changed since."""
        for path, was in self._before.items():
            if _state_of(path) == was or not path.exists():
                continue
            try:
                if path.suffix != ".partial":
                    path = path.replace(f"{path}.partial")
            except OSError as error:
                say(f"cannot rename '{path}': {error.strerror}")
            say(f"'{path}' is incomplete: it holds what was written before the failure")


def _files_of(outputs: Iterable[str]) -> Iterator[Path]:
    for path in (Path(output) for output in outputs if output != "-"):
        if path.suffix.lower() == ".sigmf-meta":  # which a failure leaves as it was
            yield Path(f"{path}.partial")
        else:
            yield path
        if path.suffix.lower() == ".sigmf-data":
            yield path.with_suffix(".sigmf-meta")


def _state_of(path: Path) -> tuple[int, int] | None:
    if not path.is_file() or path.is_symlink():
        return None
    return path.stat().st_size, path.stat().st_mtime_ns
