# SPDX-License-Identifier: GPL-3.0-or-later
"""Reaches Dask's workers, or starts them on this machine."""

from __future__ import annotations

import argparse
import contextlib
import logging
import os
import tempfile
import time
from collections.abc import Iterator
from typing import Any

import distributed

from .._native import Error, ParameterError, chosen_device, devices
from .endings import defer_signals
from .flags import whole_number_of
from .messages import say

_CONNECT_SECONDS = 10
_SECONDS_WITHOUT_WORKERS = 60
_MOST_WORKERS = 256


class Workers:
    """`devices` has one for each local worker, or one for all of a scheduler's."""

    def __init__(self, client: Any, devices: list[str]) -> None:
        self.client, self.devices = client, devices
        self._count = len(devices)
        self._end_if_signalled = defer_signals()

    def count(self) -> int:
        return max(self._count, 1)

    def result_of(self, future: Any) -> Any:
        """Dask hands a dead worker's task to another, but would wait forever for one."""
        last_seen = time.monotonic()
        self._end_if_signalled()
        while not future.done():
            self._count = len(self._asking(self.client.nthreads))
            if self._count > 0:
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > _SECONDS_WITHOUT_WORKERS:
                raise ConnectionError(
                    f"it has had no worker for {_SECONDS_WITHOUT_WORKERS} s"
                )
            with contextlib.suppress(
                distributed.TimeoutError, distributed.CancelledError
            ):
                distributed.wait(future, timeout=0.5)
            self._end_if_signalled()
        if future.cancelled():
            raise ConnectionError("its scheduler has gone, or has cancelled the work")
        try:
            return future.result()
        except distributed.KilledWorker as error:
            raise Error("every worker that was given a slice of it has died") from error
        except Error:
            raise
        except Exception as error:
            raise Error(f"a worker has failed: {error!r}") from error

    def submit(self, task: Any, *arguments: Any) -> Any:
        return self._asking(self.client.submit, task, *arguments, pure=False)

    @staticmethod
    def _asking(request: Any, *arguments: Any, **named: Any) -> Any:
        try:
            return request(*arguments, **named)
        except Exception as error:  # Dask's own are of no narrower class
            raise ConnectionError(f"its scheduler does not answer: {error}") from error


@contextlib.contextmanager
def workers_for(given: argparse.Namespace) -> Iterator[Workers]:
    logging.disable()  # Dask logs a traceback for each thing that it recovers from
    device = given.device or "auto"
    try:
        with contextlib.ExitStack() as running:
            if given.cluster == "local":
                chosen = _local_devices(
                    device, whole_number_of(given, "workers", 1, _MOST_WORKERS)
                )
                say(f"starting a worker on each of {', '.join(chosen)}")
                scheduler = _local_cluster(len(chosen), running)
            elif given.workers:
                raise ParameterError(
                    "--workers is for --cluster local; a scheduler has its own"
                )
            else:
                chosen, scheduler = [device], given.cluster
            yield Workers(running.enter_context(_client_of(scheduler)), chosen)
    except ConnectionError as error:
        raise Error(f"cannot use the cluster '{given.cluster}': {error}") from error


def _local_devices(device: str, count: int | None) -> list[str]:
    names = [own.name for own in devices()[1:] if not own.problem]
    if device not in ("auto", "cuda") or not names:
        names = [chosen_device(device)]
    # A search on the CPU keeps about four cores busy.
    usual = max(len(os.sched_getaffinity(0)) // 4, 1) if names == ["cpu"] else len(names)
    return [names[worker % len(names)] for worker in range(count or usual)]


def _local_cluster(workers: int, running: contextlib.ExitStack) -> Any:
    folder = running.enter_context(tempfile.TemporaryDirectory(prefix="gpudsp-"))
    return running.enter_context(
        distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,
            local_directory=folder,
            silence_logs=logging.CRITICAL,
        )
    )


def _client_of(scheduler: Any) -> Any:
    if scheduler == "":  # for which Dask would start a cluster of its own
        raise ParameterError("--cluster is empty; give local, or a scheduler's address")
    try:
        return distributed.Client(scheduler, timeout=_CONNECT_SECONDS)
    except (ValueError, TypeError) as error:
        raise ParameterError(
            f"--cluster is '{scheduler}'; give local, or an address such as "
            f"tcp://host:8786 ({error})"
        ) from error
    except OSError as error:
        raise ConnectionError(error) from error
