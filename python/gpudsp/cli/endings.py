# SPDX-License-Identifier: GPL-3.0-or-later
"""How a command that writes whole files ends early."""

from __future__ import annotations

import signal
import sys
from types import FrameType


def _end(number: int, _frame: FrameType | None) -> None:
    sys.exit(128 + number)


def unwind_on_signals() -> None:
    """Makes them end the command as Ctrl-C does, which removes unfinished files."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _end)
