# SPDX-License-Identifier: GPL-3.0-or-later
"""PDWs to draw, and what the pixels of a picture show."""

import numpy as np
from gnuradio import gpudsp
from gnuradio.gpudsp.pdw_files.columns import as_pdws
from matplotlib import colors, image


def train(count, pri, frequency, width=1e-5, power=-20, emitter=0, first=0.0):
    times = first + pri * np.arange(count)
    return as_pdws(
        {
            "start_sample": np.rint(times * 1e6),
            "width_samples": np.rint(width * 1e6),
            "toa_s": times,
            "width_s": width,
            "frequency_hz": frequency,
            "power_dbfs": power,
            "emitter": emitter,
            "emitter_pri_s": np.where(emitter, pri, np.nan),
        }
    )


def merged(*trains):
    words = np.concatenate(trains).astype(gpudsp.pdw_dtype)
    return words[np.argsort(words["toa_s"], kind="stable")]


def pixels_of(file):
    return image.imread(file)[..., :3]


def has_colour(pixels, colour):
    return np.abs(pixels - colors.to_rgb(colour)).max(axis=-1) < 0.06


def spectrograms_in(pixels):
    """The dark rectangles, from the top down."""

    def long_runs(mask, least):
        ends = np.flatnonzero(np.diff(np.r_[0, mask, 0])).reshape(-1, 2)
        return [slice(*run) for run in ends if run[1] - run[0] > least]

    is_inked = pixels.min(axis=-1) < 0.98
    return [
        pixels[rows, long_runs(is_inked[rows].mean(axis=0) > 0.7, 1000)[0]]
        for rows in long_runs(is_inked.mean(axis=1) > 0.7, 100)
    ]


def middle_of(mask):
    """As shares of the width, and of the height from the bottom."""
    rows, columns = np.nonzero(mask)
    assert len(rows) > 0
    return (columns.mean() + 0.5) / mask.shape[1], 1 - (rows.mean() + 0.5) / mask.shape[0]
