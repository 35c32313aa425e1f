# SPDX-License-Identifier: GPL-3.0-or-later
"""How a command that writes whole files ends early."""

from __future__ import annotations

import signal
import sys
from collections.abc import Callable
from types import FrameType


def _end(number: int, _frame: FrameType | None) -> None:
    sys.exit(128 + number)


def unwind_on_signals() -> None:
    """Makes them end the command as Ctrl-C does, which removes unfinished files."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _end)


def defer_signals() -> Callable[[], None]:
    """Returns what then ends the command, if a signal has come. A second one kills.

    This is for code with destructors, in which a handler's exception would be lost.
    """
    received: list[int] = []

    def note(number: int, _frame: FrameType | None) -> None:
        signal.signal(number, signal.SIG_DFL)
        received.append(number)

    def end_if_signalled() -> None:
        if received:
            _end(received[0], None)

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, note)
    return end_if_signalled
