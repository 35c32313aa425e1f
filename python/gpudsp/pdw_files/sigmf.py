# SPDX-License-Identifier: GPL-3.0-or-later
"""PDWs from SigMF annotations."""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import Any

from .columns import (
    COUNTS,
    NAMES,
    Columns,
    check_version,
    flags_of,
    modulations_of,
    times_of,
)


def read_sigmf(path: Path) -> Columns:
    metadata = json.loads(path.read_bytes())
    if not isinstance(metadata.get("global"), dict):
        raise ValueError("it has no global object, so it is not SigMF")
    for extension in _objects(metadata["global"], "core:extensions"):
        if extension.get("name") == "gpudsp":
            check_version(int(str(extension.get("version")).split(".")[0]))
    ours = [one for one in _objects(metadata, "annotations") if "gpudsp:toa_s" in one]

    def column(name: str, unknown: object) -> list[Any]:
        return [entry.get(f"gpudsp:{name}", unknown) for entry in ours]

    return {
        **{name: column(name, 0 if name in COUNTS else math.nan) for name in NAMES},
        "toa_utc": times_of(column("toa_utc", "")),
        "modulation": modulations_of([str(text) for text in column("modulation", "")]),
        "flags": flags_of([str(text) for text in column("flags", "")]),
    }


def _objects(holder: dict[str, Any], key: str) -> list[dict[str, Any]]:
    return [entry for entry in holder.get(key) or () if isinstance(entry, dict)]
