# SPDX-License-Identifier: GPL-3.0-or-later
"""What the commands say, all of it on standard error."""

from __future__ import annotations

import sys
from typing import Any

from tqdm import tqdm


def say(text: str) -> None:
    print(f"gpudsp: {text}", file=sys.stderr)


def progress_bar(samples: int | None, *, shown: bool) -> Any:
    return tqdm(total=samples, unit="S", unit_scale=True, leave=False, disable=not shown)
