# SPDX-License-Identifier: GPL-3.0-or-later
"""PDWs from SigMF annotations."""

from __future__ import annotations

import json
import math
import mmap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .columns import (
    COUNTS,
    NAMES,
    Pdws,
    as_pdws,
    check_version,
    flags_of,
    modulations_of,
    times_of,
)

_TEXTS = {"toa_utc": times_of, "modulation": modulations_of, "flags": flags_of}
_UNKNOWNS = {
    f"gpudsp:{name}": "" if name in _TEXTS else 0 if name in COUNTS else math.nan
    for name in NAMES
} | {"core:sample_start": 0, "gpudsp:channel": 0}
_BATCH_ROWS = 1 << 10


@dataclass(frozen=True)
class SigmfFile:
    path: Path
    fields: dict[str, Any]  # of its global object
    captures: Any
    pdws: Pdws
    starts: Any  # each pulse's first sample in the dataset
    channels: Any

    @property
    def dataset(self) -> Path:
        conforming = self.path.with_suffix(".sigmf-data").name
        name = str(self.fields.get("core:dataset") or conforming)
        return self.path.absolute().parent / name

    def copy_without_annotations(self, folder: Path) -> Path:
        """The same recording, which a reader opens without parsing those again."""
        copy = folder / self.path.name
        copy.write_text(json.dumps({"global": self.fields, "captures": self.captures}))
        (folder / self.dataset.name).symlink_to(self.dataset)
        return copy


class _Rows:
    """Packs our annotations as they are parsed; as dicts, a million take gigabytes."""

    def __init__(self) -> None:
        self._waiting: list[Any] = []  # flat, or the garbage collector is kept busy
        self._batches: list[tuple[Pdws, Any]] = []

    def take(self, entry: dict[str, Any]) -> dict[str, Any] | None:
        if "gpudsp:toa_s" not in entry:
            return entry
        self._waiting += map(entry.get, _UNKNOWNS, _UNKNOWNS.values())
        if len(self._waiting) == _BATCH_ROWS * len(_UNKNOWNS):
            self._pack()
        return None

    def arrays(self) -> tuple[Pdws, Any]:
        self._pack()
        pdws, places = zip(*self._batches, strict=True)
        # Joined as bytes, or NumPy would drop the records' padding.
        joined = np.concatenate([batch.view(np.uint8) for batch in pdws])
        return joined.view(pdws[0].dtype), np.concatenate(places, axis=1)

    def _pack(self) -> None:
        *values, starts, channels = (
            self._waiting[place :: len(_UNKNOWNS)] for place in range(len(_UNKNOWNS))
        )
        columns = dict(zip(NAMES, values, strict=True))
        for name, decoded in _TEXTS.items():
            columns[name] = decoded([*map(str, columns[name])])
        self._batches.append((as_pdws(columns), np.array([starts, channels], np.int64)))
        self._waiting = []


def read_sigmf(path: Path) -> SigmfFile:
    rows = _Rows()
    metadata = json.loads(_text_of(path), object_hook=rows.take) or {}
    fields = metadata.get("global")
    if not isinstance(fields, dict):
        raise ValueError("it has no global object, so it is not SigMF")
    for extension in _objects(fields, "core:extensions"):
        if extension.get("name") == "gpudsp":
            check_version(int(str(extension.get("version")).split(".")[0]))
    pdws, (starts, channels) = rows.arrays()
    offset = int(fields.get("core:offset") or 0)
    captures = _objects(metadata, "captures")[:1]
    if all((capture.get("core:sample_start") or 0) >= offset for capture in captures):
        starts = starts - offset
    return SigmfFile(path, fields, metadata.get("captures"), pdws, starts, channels)


def _text_of(path: Path) -> str:
    """Mapped, so that a file of a gigabyte is copied only once."""
    with (
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data,
    ):
        return str(data, "utf-8").removeprefix("\ufeff")


def _objects(holder: dict[str, Any], key: str) -> list[dict[str, Any]]:
    return [entry for entry in holder.get(key) or () if isinstance(entry, dict)]
