# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp separate --plot."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from itertools import product
from pathlib import Path
from typing import Any

from gnuradio import blocks, gr

from .. import flowgraph
from .._native import FileError, FileSeparation, ParameterError
from ..plots.peak_hold import PeakHold
from ..plots.separation import SeparationPicture, can_open_window
from .flags import settings_for
from .messages import progress_bar, say
from .whole_file import WholeFile

_HEADINGS = (
    "Input",
    "Harmonic: the steady part",
    "Percussive: the transient part",
    "Residual",
)
_UNKNOWN_RATE = 1  # a WAV file must have one


class SeparationPlot:
    """Separates into files of its own: the user's may be lossy, scaled or absent."""

    def __init__(self, given: argparse.Namespace, outputs: list[str]) -> None:
        self._given, self._is_second_run = given, any(outputs)
        self._headings = _HEADINGS if outputs[2] else _HEADINGS[:-1]
        path = given.plot
        if not path and not can_open_window():
            path = f"{Path(given.file).stem}-separation.png"
        in_use = [given.file, *filter(None, outputs)]
        self._file = WholeFile(path, (".png",), in_use) if path else None

    def run(self) -> None:
        # Beside the picture, since /tmp is often in memory.
        beside = self._file.target.parent if self._file else None
        with tempfile.TemporaryDirectory(".partial", "gpudsp-", beside) as folder:
            picture = self._picture(Path(folder))
        if self._file is None:
            picture.show()
        else:
            self._file.write(picture.png())
            say(f"wrote '{self._file.path}'")

    def _picture(self, folder: Path) -> SeparationPicture:
        job, paths = self._job(folder)
        if not self._is_second_run:
            for warning in job.warnings():
                say(f"warning: {warning}")
        with progress_bar(job.length(), shown=sys.stderr.isatty()) as bar:
            samples = job.run(lambda done: bar.update(done - bar.n))
        if samples == 0:
            raise FileError(f"'{self._given.file}' holds no samples to plot")

        top_block = gr.top_block("gpudsp")
        files = [blocks.wavfile_source(os.fsencode(path)) for path in paths]
        is_complex = files[0].channels() > job.channels()
        parts = [_as_complex(top_block, file) for file in files] if is_complex else files
        whole = blocks.add_cc() if is_complex else blocks.add_ff()
        for port, part in enumerate(parts):
            top_block.connect(part, (whole, port))
        type, window = ("complex", 512) if is_complex else ("float", 2048)
        holds = {}
        for heading, signal in zip(self._headings, [whole, *parts], strict=False):
            holds[heading] = PeakHold(window, samples, self._given.device, type)
            holds[heading].listen(top_block, signal)
        flowgraph.run(top_block)

        channel = f", first of {job.channels()} channels" if job.channels() > 1 else ""
        rate = files[0].sample_rate()
        return SeparationPicture(
            Path(self._given.file).name + channel,
            {heading: hold.spectrogram() for heading, hold in holds.items()},
            samples,
            None if rate == _UNKNOWN_RATE else rate,
        )

    def _job(self, folder: Path) -> tuple[Any, list[Path]]:
        """Only by refusing does it tell that there is no residual, or no rate."""
        settings = settings_for(FileSeparation, self._given) | {"gain": None}
        for rate, parts in product(
            (settings["sample_rate"] or None, _UNKNOWN_RATE), (3, 2)
        ):
            paths = [folder / f"{part}.wav" for part in range(parts)]
            try:
                job = FileSeparation(
                    self._given.file, [*paths, ""][:3], **settings | {"sample_rate": rate}
                )
            except ParameterError as error:
                refusal = error
            else:
                return job, paths
        raise refusal


def _as_complex(top_block: gr.top_block, file: Any) -> Any:
    joined = blocks.float_to_complex()
    for port in (0, 1):
        top_block.connect((file, port), (joined, port))
    return joined
