# SPDX-License-Identifier: GPL-3.0-or-later
"""A user's kernel as a function of arrays."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from .. import _native
from . import kinds


class kernel:
    """Compiles a kernel, with the arguments of the block `gpudsp.kernel`.

    Call it with an array for each input, and with any params that differ from their
    defaults. It returns the same kind of array, or a tuple for several outputs. The last
    axis holds a vector port's elements, and the others count items, in C order.
    """

    def __init__(self, /, *settings: Any, **named: Any) -> None:
        self._native = _native.ArrayKernel(*settings, **named)
        self._inputs, self._outputs = self._native.inputs(), self._native.outputs()

    def __call__(self, /, *given: Any, **params: Any) -> Any:
        if len(given) != len(self._inputs):
            names = ", ".join(port.name for port in self._inputs)
            raise TypeError(f"give an array for each of {names}; got {len(given)}")
        inputs = list(map(_as_input, given, self._inputs))
        shapes = list(map(_shape_of_items, inputs, self._inputs))
        if len(set(shapes)) > 1:
            raise _native.ParameterError(
                f"the inputs have items in the shapes {shapes}; make them the same"
            )
        gpu = kinds.gpu_of(inputs[0])
        if any(kinds.gpu_of(array) != gpu for array in inputs):
            raise _native.ParameterError(
                "the inputs lie on several devices; move them to one"
            )
        outputs = [
            kinds.empty_like(
                inputs[0],
                shapes[0] if port.length == 1 else (*shapes[0], port.length),
                port.dtype,
                self._native,
            )
            for port in self._outputs
        ]
        self._native.run(
            [kinds.exported(array, gpu) for array in inputs],
            [kinds.exported(array, gpu) for array in outputs],
            math.prod(shapes[0]),
            gpu,
            params,
        )
        results = tuple(kinds.like(inputs[0], array) for array in outputs)
        return results[0] if len(results) == 1 else results


def _as_input(given: Any, port: Any) -> Any:
    array = kinds.as_array(given)
    name = kinds.name_of(array.dtype)
    if name != port.dtype:
        # Precision may be lost, but not a sign, a high bit or an imaginary part.
        rule: Any = "same_kind" if np.dtype(port.dtype).kind in "fc" else "safe"
        if name not in np.sctypeDict or not np.can_cast(name, port.dtype, rule):
            raise _native.ParameterError(
                f"{port.name} is declared as {port.dtype}, which cannot hold the array's "
                f"{name}; convert the array, or change inputs"
            )
    return kinds.contiguous(array, port.dtype)


def _shape_of_items(array: Any, port: Any) -> tuple[int, ...]:
    shape = tuple(array.shape)
    if port.length == 1:
        return shape
    if shape[-1:] != (port.length,):
        raise _native.ParameterError(
            f"{port.name} has {port.length} elements, but the array's shape is {shape}; "
            "put them on the last axis"
        )
    return shape[:-1]
