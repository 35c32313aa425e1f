# SPDX-License-Identifier: GPL-3.0-or-later
"""Emitters from pulse descriptor words."""

from __future__ import annotations

from typing import Any

import numpy as np

from .. import _native
from .._native import ParameterError, pdw_dtype
from ..pdw_files.columns import NAMES, Pdws, as_pdws

_NEEDED = ("toa_s", "width_s", "frequency_hz")


def emitters(pdws: Any, **settings: Any) -> tuple[Pdws, list[Any]]:
    """Return a copy of `pdws` sorted into emitters, and a summary of each emitter.

    The copy has `pdw_dtype` and the same order, with `emitter` and `emitter_pri_s` filled
    in. `pdws` is a structured array in the order of arrival, with at least toa_s,
    width_s and frequency_hz. `settings` are sort_window and min_pulses, as
    `emitter_sorter` takes them.
    """
    words = _checked(pdws, _NEEDED)
    if np.may_share_memory(words, pdws):
        words = words.view(np.uint8).copy().view(pdw_dtype)
    return words, _native.sort_into_emitters(words.view(np.uint8), settings)


def emitter_summaries(pdws: Any) -> list[Any]:
    """Return a summary of each emitter that the column `emitter` of `pdws` names."""
    words = _checked(pdws, (*_NEEDED, "emitter"))
    return list(_native.summarise_emitters(words.view(np.uint8)))


def _checked(pdws: Any, needed: tuple[str, ...]) -> Pdws:
    if not isinstance(pdws, np.ndarray) or pdws.dtype.names is None:
        raise ParameterError(
            "pdws: give a structured array, as arrays.pdws and read_pdws return"
        )
    if pdws.ndim != 1:
        raise ParameterError(f"pdws: the shape is {pdws.shape}; give one dimension")
    if lacking := [name for name in needed if name not in pdws.dtype.names]:
        raise ParameterError(f"pdws: there is no column {' or '.join(lacking)}")
    is_native = pdws.dtype == pdw_dtype and pdws.flags.c_contiguous
    words = np.asarray(pdws) if is_native else _converted(pdws)

    times = words["toa_s"]
    if len(words) and not np.isfinite(times).any():
        raise ParameterError("pdws: no row has a toa_s, which sorting needs")
    # A few steps back are the joins between captures.
    if np.count_nonzero(times[1:] < times[:-1]) > len(words) / 8 + 2:
        raise ParameterError(
            "pdws: the rows are not in the order of arrival; sort them by toa_s"
        )
    return words


def _converted(pdws: Pdws) -> Pdws:
    zeros = np.zeros(len(pdws), np.int32)
    columns = {"start_sample": zeros, "width_samples": zeros}
    for name in set(NAMES).intersection(pdws.dtype.names or ()):
        if pdws[name].ndim != 1 or pdws[name].dtype.kind not in "iufM":
            raise ParameterError(
                f"pdws: the column {name} holds {pdws.dtype[name]}; give numbers"
            )
        columns[name] = pdws[name]
    return as_pdws(columns)
