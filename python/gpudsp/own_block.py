# SPDX-License-Identifier: GPL-3.0-or-later
"""The base of a user's Python block on the device ring."""

from __future__ import annotations

import importlib
import importlib.util
import operator
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _native

_NEVER_CALLED = ("start", "stop", "forecast", "general_work")


class ring_block(_native.python_block):  # type: ignore[misc]
    """As `gr.sync_block`, but `work` gets arrays over the device's own memory.

    They are CuPy's on a GPU, where the block's stream is current, and NumPy's on the CPU.
    `self.xp` is that module, and `self.first` is the stream index of the first item.
    `in_sig` and `out_sig` list the ports' types: `np.complex64`, `(np.float32, 64)`.
    """

    def __init_subclass__(cls, **named: Any) -> None:
        super().__init_subclass__(**named)
        for name in _NEVER_CALLED:
            if name in vars(cls):
                raise TypeError(
                    f"a ring_block calls only work(), and would never call {name}(); "
                    "a stream begins where self.first is 0"
                )

    def __init__(
        self,
        name: str,
        in_sig: Sequence[Any] | None,
        out_sig: Sequence[Any] | None,
        device: str = "auto",
    ) -> None:
        self.__inputs = [np.dtype(port) for port in in_sig or ()]
        self.__outputs = [np.dtype(port) for port in out_sig or ()]
        if any(port.hasobject for port in (*self.__inputs, *self.__outputs)):
            raise _native.ParameterError("a port cannot carry Python objects")
        if importlib.util.find_spec("cupy") is None and device.startswith("cuda"):
            raise _native.DeviceError(
                "a Python block needs CuPy on a GPU; install it, or use the device cpu"
            )
        super().__init__(
            name,
            [port.itemsize for port in self.__inputs],
            [port.itemsize for port in self.__outputs],
            "cpu"
            if device == "auto" and not importlib.util.find_spec("cupy")
            else device,
        )
        kind, _, number = self.device().partition(":")
        self.__gpu = int(number) if kind == "cuda" else None
        self.xp: Any = np if self.__gpu is None else importlib.import_module("cupy")
        self.first = 0
        self.__stream: Any = None
        self._callback = self.__call_work

    def work(self, input_items: list[Any], output_items: list[Any]) -> int:
        """Fill `output_items`, and return how many items that covers, or -1 to end."""
        raise NotImplementedError(f"{type(self).__name__} must define work()")

    def __call_work(
        self, inputs: list[Any], outputs: list[Any], count: int, first: int, stream: int
    ) -> int:
        self.first = first
        arrays = [
            [
                self.__array(memory, port, count)
                for memory, port in zip(*side, strict=True)
            ]
            for side in ((inputs, self.__inputs), (outputs, self.__outputs))
        ]
        if self.__gpu is None:
            for array in arrays[0]:
                array.flags.writeable = False  # other blocks read the same memory
            result = self.work(*arrays)
        else:
            if self.__stream is None:
                self.__stream = self.xp.cuda.ExternalStream(stream, self.__gpu)
            with self.xp.cuda.Device(self.__gpu), self.__stream:
                result = self.work(*arrays)
        if result is None:
            raise TypeError("work() must return a count, such as len(output_items[0])")
        return max(min(operator.index(result), sys.maxsize), -sys.maxsize)

    def __array(self, memory: Any, port: np.dtype[Any], count: int) -> Any:
        if self.__gpu is not None:
            cuda = self.xp.cuda
            held = cuda.UnownedMemory(memory.address, memory.size, memory, self.__gpu)
            memory = cuda.MemoryPointer(held, 0)
        return self.xp.ndarray((count, *port.shape), port.base, memory)
