# SPDX-License-Identifier: GPL-3.0-or-later
"""How a command that writes whole files ends on a signal."""

from __future__ import annotations

import signal
import sys


def unwind_on_signals() -> None:
    """Unwinding removes the unfinished files."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda own, _frame: sys.exit(128 + own))
