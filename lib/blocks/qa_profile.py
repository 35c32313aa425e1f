# SPDX-License-Identifier: GPL-3.0-or-later
"""Profiles of flowgraphs whose figures are known."""

import json
import os
import sys
import time

import numpy as np
import pytest
from gnuradio import blocks, gpudsp, gr
from gnuradio.gpudsp import _native

from qa_support import commands
from qa_support.flowgraphs import connected, wait_until
from qa_support.kernels import need_nvrtc
from qa_support.signals import random_scene

SLOW = ["x"] + ["expj(arg(x) + 1)"] * 60


def profiled(top_block):
    with gpudsp.profile() as taken:
        gpudsp.run(top_block)
    return taken, {block["name"]: block for block in taken.report["blocks"]}


def test_counts_are_exact(any_device):
    count, remote = 1_000_000, any_device != "cpu"
    source = _native.pinned_source(np.ones(count, "F"), count, any_device)
    first = gpudsp.kernel("x + x[-1]", device=any_device)
    first.set_max_noutput_items(10_000)
    second = gpudsp.kernel("abs(x)", outputs="float y", device=any_device)
    copy = blocks.copy(4)
    third = gpudsp.kernel("x", "float x", "short y", device=any_device)
    sink = gpudsp.kernel("x", "short x", "short y", device="cpu")
    chain = source, first, second, copy, third, sink, blocks.null_sink(2)
    taken, rows = profiled(connected(*chain))
    assert list(rows) == [block.alias() for block in chain]
    for block in (source, first, second, third):
        row = rows[block.alias()]
        batches, kernels = row["batch_items"], row["kernel_seconds"]
        assert (row["device"], batches["total"]) == (block.device(), count)
        assert (
            batches["least"] <= batches["mean"] == count / row["calls"] <= batches["most"]
        )
        assert row["to_device"]["bytes"] == block.transfers().to_device
        assert row["to_host"]["bytes"] == block.transfers().to_host
        for moved in (row["to_device"], row["to_host"]):
            assert (moved["seconds"] > 0) == (moved["bytes"] > 0)
        assert row["ring_bytes"] > 0
        if block is not source:
            assert (
                0
                < kernels["least"]
                <= kernels["mean"]
                <= kernels["most"]
                <= kernels["total"]
            )
            assert kernels["mean"] == pytest.approx(kernels["total"] / row["calls"])
    assert rows[first.alias()]["batch_items"]["most"] == 10_000
    assert rows[first.alias()]["pool_bytes"] > 0 == rows[second.alias()]["pool_bytes"]
    assert rows[source.alias()]["pinned_bytes"] == 2**23
    expected = [(second, copy, 4 * count), (third, sink, 2 * count)] if remote else []
    assert sorted(
        tuple(edge.values()) for edge in taken.report["edges_leaving_gpu"]
    ) == sorted(
        (writer.alias(), 0, reader.alias(), size) for writer, reader, size in expected
    )
    assert json.loads(taken.json()) == taken.report
    assert (
        f"leave the GPU from {second.alias()}:0 to {copy.alias()}: 3.81 MiB" in str(taken)
    ) == remote


@pytest.mark.parametrize("place", range(3))
def test_a_slow_kernel_is_the_bottleneck_wherever_it_stands(place, any_device):
    count = 1 << (31 if any_device == "cuda" else 20)
    chain = [
        gpudsp.kernel(SLOW if own == place else "x", device=any_device)
        for own in range(3)
    ]
    ends = _native.device_source(8, count, any_device), _native.device_sink(8, any_device)
    taken, rows = profiled(connected(ends[0], *chain, ends[1]))
    assert taken.report["bottleneck"] == chain[place].alias()
    assert rows[chain[place].alias()]["busy_with"] == "kernels"
    assert f"The bottleneck is {chain[place].alias()}" in taken.table()
    # A GPU works on long after the last call. The total there is an estimate.
    assert rows[chain[place].alias()]["busy_seconds"] < 3 * taken.report["seconds"]


class Spinner(gpudsp.ring_block):
    def work(self, _input_items, _output_items):
        with gpudsp.named_range("spin"):
            end = time.perf_counter() + 2e-4
            while time.perf_counter() < end:
                pass
        return 1


def test_where_calls_come_fast_some_stand_for_the_rest(any_device):
    if any_device == "cuda":
        pytest.importorskip("cupy")
    own = Spinner("spinner", ["F"], None, any_device)
    taken, rows = profiled(connected(_native.device_source(8, 3000, any_device), own))
    row = rows[own.alias()]
    assert row["calls"] == 3000
    if any_device == "cpu":
        assert row["timed_calls"] == 3000
    else:
        assert 8 <= row["timed_calls"] <= 50 + 1000 * taken.report["seconds"]
    # Without the weights it would be under half of the 0.6 s that it spins.
    assert row["kernel_seconds"]["total"] > 0.35


class Sleeper(gr.sync_block):
    def __init__(self):
        super().__init__("sleeper", [np.complex64], [np.complex64])

    def work(self, input_items, output_items):
        time.sleep(0.02)
        output_items[0][:] = input_items[0]
        return len(output_items[0])


@pytest.mark.parametrize("place", range(2))
def test_so_is_a_slow_stock_block(place, any_device):
    chain = [gpudsp.kernel("x", device=any_device)]
    chain[0].set_max_output_buffer(8192)
    chain.insert(place, sleeper := Sleeper())
    source = blocks.vector_source_c(np.ones(100_000))
    taken, _ = profiled(
        connected(source, blocks.copy(8), *chain, blocks.copy(8), blocks.null_sink(8))
    )
    assert taken.report["bottleneck"] == sleeper.alias()


def test_a_stock_sink_that_waits_for_the_device_is_not(remote_device):
    slow = gpudsp.kernel(SLOW * 4, outputs="complex y", device=remote_device)
    narrow = gpudsp.kernel("x.re", outputs="byte y", device=remote_device)
    source = _native.device_source(
        8, 1 << (27 if remote_device == "cuda" else 18), remote_device
    )
    taken, _ = profiled(connected(source, slow, narrow, blocks.null_sink(1)))
    assert taken.report["bottleneck"] == slow.alias()


class Napper(gpudsp.ring_block):
    def work(self, input_items, _output_items):
        with gpudsp.named_range("nap"):
            time.sleep(0.01)
        return min(len(input_items[0]), 10)


def test_named_ranges(device):
    if device == "cuda":
        pytest.importorskip("cupy")
    own = Napper("napper", ["F"], None, device)
    top_block = connected(_native.device_source(8, 50, device), own)
    with gpudsp.profile() as taken, gpudsp.named_range("all of it"):
        gpudsp.run(top_block)
    [inside], [outside] = taken.report["blocks"][1]["ranges"], taken.report["ranges"]
    assert (inside["name"], inside["calls"], outside["name"], outside["calls"]) == (
        "nap",
        5,
        "all of it",
        1,
    )
    assert 0.05 <= inside["host_seconds"] <= outside["host_seconds"]
    assert 0.04 <= inside["device_seconds"] <= outside["host_seconds"]
    assert ["nap", own.alias(), "5"] in [
        line.split()[:3] for line in str(taken).splitlines()
    ]


def test_array_functions(any_device):
    samples = random_scene(300_000)
    with gpudsp.profile() as taken:
        for _ in range(2):
            gpudsp.arrays.pdws(samples, 1e6, device=any_device)
        gpudsp.arrays.harmonic(samples[:20_000], device=any_device)
    rows = {block["name"]: block for block in taken.report["blocks"]}
    assert {name: row["calls"] for name, row in rows.items()} == {
        "arrays.pdws": 2,
        "arrays.hpss": 1,
    }
    assert rows["arrays.pdws"]["to_device"]["bytes"] == (
        0 if any_device == "cpu" else 2 * samples.nbytes
    )
    assert rows["arrays.pdws"]["kernel_seconds"]["total"] > 0


def test_planning_is_set_up_and_not_kernel_time(gpu):
    plans = gpudsp.resources_used().fft_plans
    with gpudsp.profile() as taken:
        gpudsp.arrays.stft(np.ones(10_000, "f"), n_fft=2 * 769, device=gpu)
    [row] = taken.report["blocks"]
    assert gpudsp.resources_used().fft_plans == plans + 1
    assert 0 < row["setup_seconds"] < taken.report["seconds"] - row["host_seconds"] + 1e-3
    assert row["kernel_seconds"]["total"] > 0


def test_a_flowgraph_that_is_already_running_and_is_changed(any_device):
    own = gpudsp.kernel("x", device=any_device)
    head, sink = (blocks.null_source(8), blocks.throttle(8, 1e6)), blocks.null_sink(8)
    top_block = connected(*head, own, sink)
    top_block.start()

    def go_on():
        before = sink.nitems_read(0)
        wait_until(lambda: sink.nitems_read(0) > before + 100_000)

    for _ in range(2):
        with gpudsp.profile() as taken:
            go_on()
            top_block.lock()
            top_block.unlock()
            go_on()
        assert taken.report["bottleneck"] == head[1].alias()
    top_block.stop()
    top_block.wait()
    assert own.error() is None


def test_one_at_a_time_and_an_empty_one():
    with gpudsp.profile() as taken:
        with pytest.raises(gpudsp.ParameterError, match="already"), gpudsp.profile():
            pass
        with pytest.raises(gpudsp.Error, match="only after"):
            taken.table()
    assert taken.report["blocks"] == []
    assert str(taken).startswith("No gpudsp block")


LISTENER = r"""
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>
static int push(const char* name) { return printf("<%s>\n", name); }
static int pop(void) { return puts("</>"); }
int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t table_of)
{
    NvtxFunctionTable table;
    unsigned size;
    ((const NvtxExportTableCallbacks*)table_of(NVTX_ETID_CALLBACKS))
        ->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size);
    *table[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)push;
    *table[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop;
    return 1;
}
"""
TRACED = """
from gnuradio import blocks, gpudsp, gr
graph = gr.top_block()
graph.connect(blocks.vector_source_c([1]), gpudsp.kernel("x"), blocks.null_sink(8))
with gpudsp.named_range("mine"):
    gpudsp.run(graph)
"""


def test_a_tool_such_as_nsight_hears_nvtx_ranges(tmp_path):
    need_nvrtc()
    listener = tmp_path / "listener.so"
    built = commands.run(
        "cc",
        "-shared",
        "-fPIC",
        "-I/usr/local/cuda/include",
        "-xc",
        "-",
        "-o",
        listener,
        input=LISTENER,
    )
    if "nvToolsExt.h: No such file" in built.stderr:
        pytest.skip("NVTX's header is not in the usual place")
    heard = commands.run(
        sys.executable,
        "-c",
        TRACED,
        env={**os.environ, "NVTX_INJECTION64_PATH": str(listener)},
    ).stdout.split()
    assert {"<mine>", "<kernel0>"} <= set(heard)
    assert heard.count("</>") == len(heard) / 2
