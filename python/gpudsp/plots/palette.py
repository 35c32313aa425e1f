# SPDX-License-Identifier: GPL-3.0-or-later
"""Which emitter gets which colour."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

# Each stands out both on white and on a dark spectrogram.
COLOURS = (
    *("#2b83f6", "#ff8214", "#1fae4b", "#ec2d3c", "#a55ef0", "#10c4d4", "#f562c0"),
    *("#d4b800", "#a8643a", "#0c8578", "#9bd630", "#5348d8", "#ffab91", "#b01e6e"),
)
OTHER_EMITTERS = "#667085"
NO_EMITTER = "#b8bec9"


@dataclass(frozen=True)
class Group:
    label: str
    colour: str


class Palette:
    """Parts pulses into groups of one colour. Rarer emitters come later, so on top."""

    def __init__(self, emitters: Any) -> None:
        numbers, places, counts = np.unique(
            emitters, return_inverse=True, return_counts=True
        )
        by_count = numbers[np.argsort(-counts, kind="stable")]
        busiest = by_count[by_count > 0][: len(COLOURS)].tolist()
        self._colours = _colours_for(sorted(busiest))
        self.groups = [
            Group("no emitter", NO_EMITTER),
            Group("others", OTHER_EMITTERS),
            *(Group(str(number), self._colours[number]) for number in busiest),
        ]
        group_of_number = (numbers > 0).astype(np.uint8)
        group_of_number[np.searchsorted(numbers, busiest)] = 2 + np.arange(len(busiest))
        self.group_of_pulse = group_of_number[places]
        self.legend = [Group(str(number), own) for number, own in self._colours.items()]
        self.legend += [self.groups[at] for at in (1, 0) if at in group_of_number]

    def colour_of(self, emitter: int) -> str:
        return self._colours.get(emitter, OTHER_EMITTERS)


def _colours_for(numbers: list[int]) -> dict[int, str]:
    """By number where that is free, so that colours hold as emitters come and go."""
    colours: dict[int, str] = {}
    for number in numbers:
        first = (number - 1) % len(COLOURS)
        choices = COLOURS[first:] + COLOURS[:first]
        colours[number] = next(one for one in choices if one not in colours.values())
    return colours
