# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp kernel analyze, gpudsp devices and --profile."""

import json
import re

import pytest
from gnuradio import gpudsp

from qa_support.commands import run
from qa_support.kernels import need_nvrtc

SOURCE = """
extern "C" __global__ void plain(float* x) { x[threadIdx.x] *= 2; }

extern "C" __global__ void tiled(float* x)
{
    __shared__ float tile[10000];
    tile[threadIdx.x] = x[threadIdx.x];
    __syncthreads();
    x[threadIdx.x] = tile[int(x[0])];
}

extern "C" __global__ void indexed(float* x)
{
    float own[100];
    for (int i = 0; i < 100; ++i) own[i] = x[i];
    x[0] = own[int(x[100])];
}

#define EACH(i) _Pragma("unroll") for (int i = 0; i < Count; ++i)
template <int Count> __device__ void busy(float* x)
{
    float own[Count];
    EACH(i) own[i] = x[i * 999 + threadIdx.x];
    for (int turn = 0; turn < x[0]; ++turn)
        EACH(i) own[i] = own[i] * own[(i + 1) % Count] + 1;
    EACH(i) x[i * 999 + threadIdx.x] = own[i];
}
extern "C" __global__ void hungry(float* x) { busy<140>(x); }
namespace held {
__global__ void __launch_bounds__(128, 8) bounded(float* x) { busy<140>(x); }
}
"""


@pytest.fixture
def source(tmp_path):
    need_nvrtc()
    (tmp_path / "own.cu").write_text(SOURCE)
    return tmp_path / "own.cu"


def analysed(*arguments):
    result = run("gpudsp", "kernel", "analyze", "--json", *arguments)
    assert result.returncode == 0, result.stderr
    return {own["name"]: own for own in json.loads(result.stdout)["kernels"]}


def test_figures_that_need_no_gpu(source):
    """A multiprocessor of 8.0 has 2,048 threads, 65,536 registers and 164 KiB."""
    found = analysed(source, "--capability", "8.0")
    assert list(found) == ["plain", "tiled", "indexed", "hungry", "held::bounded"]
    assert found["plain"]["given"] == {
        "threads": 256,
        "blocks": 8,
        "occupancy": 1,
        "limited_by": [],
    }
    tiled, hungry, bounded = found["tiled"], found["hungry"], found["held::bounded"]
    assert tiled["static_shared_bytes"] == 40_000
    assert list(tiled["given"].values()) == [256, 4, 0.5, ["shared memory"]]
    assert (tiled["best"]["threads"], tiled["best"]["occupancy"]) == (1024, 1)
    assert (found["indexed"]["local_bytes"], found["plain"]["local_bytes"]) == (400, 0)
    assert 140 < hungry["registers"] <= 168
    assert list(hungry["given"].values()) == [256, 1, 0.125, ["registers"]]
    assert hungry["best"]["threads"] == 384
    assert (bounded["registers"], bounded["best"]["threads"]) == (64, 128)
    assert bounded["spilled_bytes"] > 0 == hungry["spilled_bytes"]
    assert bounded["given"]["limited_by"] == ["largest block"]


def test_the_launch_and_the_table(source):
    flags = "--function", "plain", "--capability", "sm_86", "--threads", "32"
    table = run("gpudsp", "kernel", "analyze", source, *flags).stdout
    assert "32 threads: 33%, 16 to a multiprocessor, limited by resident blocks" in table
    assert "tiled" not in table
    [own] = analysed(source, *flags, "--shared-bytes", "60000").values()
    assert (own["given"]["blocks"], own["given"]["limited_by"]) == (1, ["shared memory"])


def test_the_driver_agrees_with_cupy_and_with_the_calculator(source, gpu):
    cupy = pytest.importorskip("cupy")
    found = analysed(source, "--device", gpu)
    offline = analysed(source, "--capability", gpudsp.devices()[1].capability)
    module = cupy.RawModule(code=SOURCE, options=("-std=c++17",))
    for name in ("plain", "tiled", "indexed", "hungry"):
        function, own = module.get_function(name), found[name]
        assert own == offline[name]
        assert (own["registers"], own["static_shared_bytes"], own["local_bytes"]) == (
            function.num_regs,
            function.shared_size_bytes,
            function.local_size_bytes,
        )
        driver = cupy.cuda.driver
        assert own["given"]["blocks"] == driver.occupancyMaxActiveBlocksPerMultiprocessor(
            function.kernel.ptr, 256, 0
        )
        assert (
            own["best"]["threads"]
            == driver.occupancyMaxPotentialBlockSize(function.kernel.ptr, 0, 0)[1]
        )


@pytest.mark.parametrize(
    ("text", "flags", "status", "cause"),
    [
        (
            "__global__ void f() {\n  shared_bytes = 1; }",
            [],
            2,
            r"own\.cu:2:3: .*\n +shared_bytes",
        ),
        ("template <int N> __global__ void f() {}", [], 2, "explicit instantiation"),
        ("__global__ void f() {}", ["--function", "g"], 2, "--function is 'g'"),
        ("__global__ void f() {}", ["--capability", "3.5"], 2, "give one of 7.5"),
        (
            "__global__ void f() { __shared__ char a[99999]; a[clock()]++; printf(a); }",
            [],
            2,
            "shared",
        ),
        (None, [], 1, "cannot read"),
    ],
)
def test_refusals(text, flags, status, cause, source):
    source.write_text(text) if text else source.unlink()
    result = run("gpudsp", "kernel", "analyze", source, *flags)
    assert (result.returncode, result.stdout) == (status, "")
    assert re.search(cause, result.stderr), result.stderr


def test_devices_gives_each_gpus_memory_capability_and_link(gpu):
    properties = pytest.importorskip("cupy").cuda.runtime.getDeviceProperties(0)
    line = run("gpudsp", "devices").stdout.splitlines()[1]
    pattern = r", (\S+) GiB, compute capability (\S+), link (\S+) GB/s in, (\S+) out"
    memory, capability, *speeds = re.search(pattern, line).groups()
    assert float(memory) == pytest.approx(properties["totalGlobalMem"] / 2**30, rel=0.01)
    assert capability == f"{properties['major']}.{properties['minor']}"
    assert all(0.1 < float(speed) < 1000 for speed in speeds)


@pytest.mark.parametrize(
    ("command", "block"),
    [
        ("synth more.cs16 --duration 0.05", "synth"),
        ("pdw scene.sigmf-meta", "pulse_detector0"),
        ("report scene.sigmf-meta -o report.png", "pulse_detector0"),
        ("separate scene.sigmf-meta --harmonic steady.cf32", "separate"),
    ],
)
def test_profile_on_the_commands(command, block, device, tmp_path):
    run(
        "gpudsp",
        "synth",
        "scene.sigmf-data",
        "--duration",
        "0.05",
        "--device=cpu",
        cwd=tmp_path,
    )
    flags = "--profile", "--profile-json", "profile.json", "--device", device
    result = run("gpudsp", *command.split(), *flags, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    report = json.loads((tmp_path / "profile.json").read_text())
    [row] = [own for own in report["blocks"] if own["name"] == block]
    assert (row["batch_items"]["total"], row["device"][:3]) == (500_000, device[:3])
    assert f"The bottleneck is {report['bottleneck']}" in result.stderr
    assert "bottleneck" not in result.stdout
