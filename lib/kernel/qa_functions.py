# SPDX-License-Identifier: GPL-3.0-or-later
"""Whole __global__ functions."""

from pathlib import Path

import numpy as np
import pytest
from gnuradio import gpudsp
from gnuradio.gpudsp import _native

from qa_support.kernels import assert_close, delayed, kernel, need_nvrtc
from qa_support.signals import noise

X = noise(6400, rms=1)

FRAME_SUMS = """
__global__ void frame_sums(const float* x, float* y)
{
    extern __shared__ float partial[];
    partial[threadIdx.x] = x[blockIdx.x * blockDim.x + threadIdx.x];
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        y[blockIdx.x] = partial[0];
}
"""

AS_PEOPLE_WRITE_IT = """\ufeff#include <cuda_runtime.h>
#include "device_launch_parameters.h"
#include <cuComplex.h>
#include <iostream>
#include <stdint.h>
#include <sys/time.h>
#include <vector>
#define EACH(i, n) \\
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); \\
         i += gridDim.x * blockDim.x)
using namespace std;
typedef float2 complex;  // in place of the module's own – with a dash
const float pi = 3.0f;
__constant__ float taps[2] = { 1.0f, -1.0f };

float one();
#define ONE one()
float one() { return std::sqrt(std::uint32_t(1)) * pow(1.0f, M_PI_2); }
void fill(std::vector<float>& values);
void fill(float* values) { *values = rand(); }
struct timer {
    timer() { cudaEventCreate(&began); }
    cudaEvent_t began;
};

namespace dsp {
template <class T>
__host__ __device__ __forceinline__ T twice(T value) { return value + value * ONE; }

__global__ void unused(float* data) { __syncthreads(); }

extern "C" __global__ void __launch_bounds__(128)
scale(int count, float gain, cuFloatComplex* __restrict__ y,
      /* the input: */ const complex x[])
{
    EACH(i, count)
        y[i] = cuCmulf(x[i], make_cuFloatComplex(twice(gain) * taps[0],
                                                 __saturatef(pi) * taps[1]));
}
}

void launch(float* data) { dsp::unused<<<1, 1>>>(data); }
void test() { launch(0); }

int main()
{
    float* data;
    cudaMalloc(&data, 4);
    test();
    std::cout << "done";
}
"""  # noqa: RUF001


def test_the_example_looks_back(any_device):
    path = Path(__file__).parents[2] / "examples" / "moving_average.cu"
    own = kernel(
        path,
        outputs="float power",
        params={"int taps": 16},
        lookback=99,
        device=any_device,
    )
    for taps in (16, 100):
        assert_close(
            own(X, taps=taps), np.convolve(abs(X) ** 2, np.ones(taps) / taps)[: len(X)]
        )


def test_a_file_as_people_write_it(device, tmp_path):
    path = tmp_path / 'my "kernel".cu'
    path.write_bytes(AS_PEOPLE_WRITE_IT.replace("\n", "\r\n").encode())
    own = kernel(
        file=path,
        function="scale",
        params="gain = 1.5",
        threads=128,
        blocks=3,
        device=device,
    )
    assert_close(own(X), X * (3 - 1j))
    with pytest.raises(gpudsp.ParameterError, match="functions: scale, unused"):
        kernel(file=path, device=device)


@pytest.mark.parametrize("header", ['"gain.h"', "<gain.h>"])
def test_a_header_beside_the_file_is_read_afresh(header, device, tmp_path):
    (tmp_path / "own.cu").write_text(
        f"#include {header}\n"
        "__global__ void f(const complex* x, complex* y, int count)"
        "{ for (int i = 0; i < count; ++i) y[i] = x[i] * GAIN; }"
    )
    for gain in (2, 3):
        (tmp_path / "gain.h").write_text(f"#define GAIN {gain}\n")
        assert_close(
            kernel(tmp_path / "own.cu", threads=1, blocks=1, device=device)(X), X * gain
        )


def test_the_launch_shape_the_index_and_shared_memory(any_device):
    source = """
    __global__ void f(int4* y, long long first, int count, const float* x)
    {
        extern __shared__ int own[];
        __shared__ int fixed[32];
        const int thread = threadIdx.y * blockDim.x + threadIdx.x;
        const int item = blockIdx.x * 2 + blockIdx.y;
        own[thread] = first + item;
        fixed[thread] = x[item - 1];
        if (item < count)
            y[item * 32 + thread] =
                make_int4(own[thread], fixed[thread], threadIdx.x, threadIdx.y);
    }"""
    shape = {
        "threads": (8, 4),
        "blocks": (0, 2),
        "items_per_block": 2,
        "shared_bytes": 128,
    }
    x = np.arange(1000, dtype="f") + 5
    found = kernel(
        source, "float x", "int y[128]", lookback=1, **shape, device=any_device
    )(x)
    item, thread = np.mgrid[:1000, :32]
    expected = np.stack([item, delayed(x, 1)[item], thread % 8, thread // 8], -1)
    assert np.array_equal(found, expected.reshape(1000, 128))


@pytest.mark.parametrize("shared_bytes", [256, 60_000])
def test_barriers_on_a_gpu(shared_bytes, gpu):
    own = kernel(
        FRAME_SUMS,
        "float x[64]",
        "float y",
        threads=64,
        items_per_block=1,
        shared_bytes=shared_bytes,
        device=gpu,
    )
    frames = X.real.reshape(-1, 64)
    assert_close(own(frames), frames.sum(1))


WITH_TOOLKIT_HEADERS = """
    #include <cooperative_groups.h>
    #include <cub/block/block_reduce.cuh>
    #include <cuda/std/complex>
    #include <cuda_fp16.h>
    __global__ void f(const cuda::std::complex<float>* x, float* y)
    {
        using namespace cooperative_groups;
        const int i = blockIdx.x * 32 + threadIdx.x;
        y[i] = tiled_partition<32>(this_thread_block()).shfl_xor(abs(x[i]), 1);
    }"""


def test_the_toolkits_headers_compile():
    need_nvrtc()
    assert '"f"' in _native.analyze_kernels({"source": WITH_TOOLKIT_HEADERS}, "7.5")


def test_the_toolkits_headers_on_a_gpu(gpu):
    found = kernel(
        WITH_TOOLKIT_HEADERS, "complex x[32]", "float y[32]", threads=32, device=gpu
    )(X.reshape(-1, 32))
    assert_close(found.ravel(), abs(X)[np.arange(len(X)) ^ 1])


def test_a_launch_that_the_gpu_cannot_make_is_refused_at_once(gpu):
    with pytest.raises(gpudsp.ParameterError, match="can have at most"):
        kernel(FRAME_SUMS, "float x", "float y", shared_bytes=1 << 18, device=gpu)
    with pytest.raises(gpudsp.ParameterError, match="allow at most 128"):
        kernel(AS_PEOPLE_WRITE_IT, function="scale", params="gain = 1", device=gpu)


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("__syncthreads();", "__syncthreads"),
        ("y[0] = __shfl_down_sync(~0U, 1.0f, 1);", "__shfl_down_sync"),
        ("y[0] = __ballot_sync(~0U, 1);", "__ballot_sync"),
        ("WAIT;", "__syncwarp"),
        ("cooperative_groups::this_thread_block().sync();", "cooperative_groups"),
    ],
)
def test_the_cpu_refuses_barriers_and_warp_operations_by_name(code, name):
    source = f"#define WAIT __syncwarp()\n__global__ void f(complex* y)\n{{ {code} }}"
    with pytest.raises(gpudsp.CompileError, match=f"source:.:.*: {name} needs a GPU"):
        kernel(source, device="cpu")


def test_a_barrier_for_the_gpu_alone_is_no_obstacle(device):
    source = """__global__ void f(const complex* x, complex* y, int count) {
    #ifdef __CUDA_ARCH__
        __syncthreads();
    #endif
        if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < count) y[i] = x[i];
    }"""
    assert np.array_equal(kernel(source, device=device)(X), X)


def test_each_kernel_has_variables_of_its_own(device):
    source = (
        "__device__ int calls; __global__ void f(int* y) { y[0] = atomicAdd(&calls, 1); }"
    )
    for _ in range(3):
        first, second = (
            kernel(source, "int x", "int y", threads=1, device=device) for _ in range(2)
        )
        assert [own(np.int32([0]))[0] for own in (first, first, second)] == [0, 1, 0]
