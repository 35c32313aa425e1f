# SPDX-License-Identifier: GPL-3.0-or-later
"""Gathers what a report shows, from a recording, a PDW file, or SigMF that is both."""

from __future__ import annotations

import argparse
import dataclasses
import sys
import tempfile
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from gnuradio import gr

from .. import flowgraph
from .._native import FileError, ParameterError, iq_source, latest_pdws, parse_number
from ..pdw_files import read_if_pdws
from ..pdw_files.columns import Pdws
from ..pdw_files.sigmf import SigmfFile
from ..plots.peak_hold import PeakHold, Spectrogram
from ..plots.recording import Recording, choose_stretch
from .extraction import Extraction
from .flags import flag_for, settings_for
from .messages import progress_bar, say
from .whole_file import WholeFile

_WINDOW = 256
_ALL = 10**15
_DESCRIPTIONS = {
    "core:description": "Description",
    "core:author": "Author",
    "core:hw": "Hardware",
}


@dataclass
class Findings:
    pdws: Pdws
    recording: Recording | None = None
    # Opens a part of the recording again, given its offset and count. A pipe has none.
    open_part: Callable[[int, int], Any] | None = None
    notes: list[str] = field(default_factory=list)
    interrupted_by: int = 0

    def warn(self, text: str) -> None:
        say(f"warning: {text}")
        self.notes.append(f"Warning: {text}")


def gather(
    given: argparse.Namespace,
    detection_flags: list[str],
    cleanup: ExitStack,
    outputs: list[WholeFile],
) -> Findings:
    """With `detection_flags`, a recording is searched even if it has annotations."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        stored = read_if_pdws(given.file)
    if stored is None:
        return _detected(given)
    if isinstance(stored, SigmfFile):
        for output in outputs:
            output.refuse_if_among([str(stored.dataset)])
    if not isinstance(stored, SigmfFile):
        found = Findings(stored)
    elif stored.fields.get("core:metadata_only"):
        found = Findings(stored.pdws)
    elif len(stored.pdws) and not detection_flags:
        folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="gpudsp-"))
        found = _annotated(stored, Path(folder), given.device)
    else:
        found = _detected(given)
    if isinstance(stored, SigmfFile):
        found.notes[:0] = [
            f"{name}: {stored.fields[key]}"
            for key, name in _DESCRIPTIONS.items()
            if stored.fields.get(key)
        ]
    for warning in caught:
        found.warn(str(warning.message))
    if detection_flags and found.recording is None:
        flags = ", ".join(map(flag_for, detection_flags))
        say(
            f"warning: the file holds PDWs and no samples, so this has no effect: {flags}"
        )
    return found


def with_close_up(found: Findings, device: str | None) -> Recording | None:
    whole = found.recording
    if whole is None or found.open_part is None:
        return whole
    stretch = choose_stretch(found.pdws, whole.starts, whole.samples)
    if stretch is None:
        return whole
    source = found.open_part(stretch.first, stretch.samples)
    held = _spectrogram_of(source, stretch.window, stretch.samples, device)
    held = dataclasses.replace(held, first=held.first + stretch.first)
    return dataclasses.replace(whole, close_up=(stretch, held))


def _detected(given: argparse.Namespace) -> Findings:
    settings = settings_for(iq_source, given)
    source = iq_source(given.file, **settings)
    rate, center = source.sample_rate(), source.center()
    if rate is None:
        raise ParameterError(
            "the file holds no PDWs, and as a recording no sample rate; give it, as in "
            "--rate 10e6"
        )
    job = Extraction(given, [source], source.format(), sample_rate=rate, center=center)
    store, hold = latest_pdws(_ALL), PeakHold(_WINDOW, source.length(), given.device)
    job.top_block.connect(job.extractor, store)
    hold.listen(job.top_block, source, source.format())
    job.run(source.length(), source.finish)
    job.summarise()

    pdws = store.pdws()
    samples = job.extractor.statistics().samples
    recording = Recording(
        rate, center or 0, samples, pdws["start_sample"], hold.spectrogram()
    )
    found = Findings(pdws, recording, interrupted_by=job.interrupted_by)
    if given.offset:
        found.notes.append(f"Times count from sample {given.offset} of the recording.")
    if given.file != "-":
        found.open_part = partial(_part, given.file, settings)
    for warning in source.warnings():
        found.warn(warning)
    if job.interrupted_by:
        found.warn(f"interrupted after {samples} samples")
    return found


def _annotated(stored: SigmfFile, folder: Path, device: str | None) -> Findings:
    channel = int(stored.channels.min())
    is_shown = stored.channels == channel
    found = Findings(stored.pdws if is_shown.all() else stored.pdws[is_shown])
    # Each run counted its times from its own first sample.
    skipped = (stored.starts[is_shown] - found.pdws["start_sample"]) / found.pdws[
        "sample_rate_hz"
    ]
    found.pdws["toa_s"] += np.nan_to_num(skipped, posinf=0, neginf=0)
    found.notes.append("The pulses are those that the file has as annotations.")
    if not is_shown.all():
        found.warn(f"several channels are annotated; channel {channel} is shown")
    settings: dict[str, Any] = {"channel": channel, "device": device}
    if 0 < (rate := float(found.pdws["sample_rate_hz"][0])) < np.inf:
        settings["sample_rate"] = rate
    try:
        path = str(stored.copy_without_annotations(folder))
        source = iq_source(path, **settings)
        if source.sample_rate() is None or source.length() is None:
            raise FileError("the recording's rate or length is unknown")
    except (OSError, ValueError) as error:
        cause = str(error).replace(str(folder), str(stored.path.parent))
        found.warn(f"there is no spectrogram: {cause}")
        return found
    for warning in source.warnings():
        found.warn(warning)
    whole = _spectrogram_of(source, _WINDOW, source.length(), device)
    found.recording = Recording(
        source.sample_rate(),
        source.center() or 0,
        source.length(),
        stored.starts[is_shown],
        whole,
    )
    found.open_part = partial(_part, path, settings)
    return found


def _part(path: str, settings: dict[str, Any], first: int, samples: int) -> Any:
    offset = int(parse_number(settings.get("offset") or "0")) + first
    return iq_source(path, **{**settings, "offset": offset, "count": samples})


def _spectrogram_of(
    source: Any, window: int, samples: int, device: str | None
) -> Spectrogram:
    top_block, hold = gr.top_block("gpudsp"), PeakHold(window, samples, device)
    hold.listen(top_block, source, source.format())
    with progress_bar(samples, shown=sys.stderr.isatty()) as bar:
        flowgraph.run(top_block, poll=lambda: bar.update(hold.samples() - bar.n))
    return hold.spectrogram()
