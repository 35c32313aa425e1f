# SPDX-License-Identifier: GPL-3.0-or-later
"""What a command says of the pulses once it has found them."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from typing import Any

from .emitter_table import table_lines
from .messages import say


def summarise(extractor: Any, settings: dict[str, Any], seconds: float) -> None:
    seen, pulses = extractor.statistics(), extractor.count()
    count = _count_of(pulses, seen.samples, settings["sample_rate"])
    say(f"{count}; took {seconds:.2f} s on {extractor.device()}")
    if seen.samples == 0:
        return
    say(
        f"noise floor {_level(seen.floor_dbfs)}, "
        f"threshold {_level(seen.threshold_dbfs)}, "
        f"strongest level {_level(seen.strongest_dbfs)}"
    )
    _say_breaks(seen)
    if seen.late_seconds:
        say(f"fell behind by up to {seen.late_seconds:.2f} s, so samples may be missing")
    if seen.too_short:
        say(f"rejected {seen.too_short} shorter than --min-width")
    if seen.too_long:
        say(f"rejected {seen.too_long} longer than --max-width")
    hints = list(_preset_hints(seen)) if _has_no_preset(settings) else []
    for hint in hints:
        say(hint)
    if pulses == 0 and seen.too_long:
        say("no pulses found; raise --max-width or --threshold")
    elif pulses == 0 and not hints:
        say("no pulses found; check --format, or lower --threshold or --min-width")


def summarise_merged(seen: Any, rate: float, seconds: float) -> None:
    count = _count_of(seen.pulses, seen.samples, rate)
    say(f"{count}; took {seconds:.2f} s on the cluster")
    _say_breaks(seen)


def summarise_emitters(emitters: list[Any], pulses: int) -> None:
    stray = pulses - sum(emitter.pulses for emitter in emitters)
    say(f"{_counted(len(emitters), 'emitter')}, and {_counted(stray, 'pulse')} of none")
    if emitters:
        print(*table_lines(emitters), sep="\n", file=sys.stderr)


def _count_of(pulses: int, samples: int, rate: float) -> str:
    return f"{_counted(pulses, 'pulse')} in {samples} samples ({samples / rate:.6g} s)"


def _say_breaks(seen: Any) -> None:
    if seen.gaps or seen.retunes:
        say(f"{_counted(seen.gaps, 'gap')} and {_counted(seen.retunes, 'retune')}")


def _has_no_preset(settings: dict[str, Any]) -> bool:
    return (settings["preset"] or "default").lower() == "default"


def _preset_hints(seen: Any) -> Iterator[str]:
    least = seen.pulses / 20  # a few among many pulses are their own glitches
    signs = []
    if seen.spikes > least:
        signs.append(f"passed over {_counted(seen.spikes, 'burst')} of under 4 samples")
    if seen.filled_gaps > least:
        signs.append(
            f"merged across {_counted(seen.filled_gaps, 'gap')} of under 4 samples"
        )
    if seen.dense_trains:
        signs.append("took a dense train for noise")
    if signs:
        yield f"{' and '.join(signs)}; for pulses so short, give --preset short"
    if seen.weak_stretches > seen.pulses / 50:
        places = _counted(seen.weak_stretches, "place")
        yield (
            f"passed over signal below the threshold in about {places}; for weak pulses, "
            "give --preset weak"
        )


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def _level(dbfs: float) -> str:
    return "unknown" if math.isnan(dbfs) else f"{dbfs:.1f} dBFS"
