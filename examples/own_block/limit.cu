// SPDX-License-Identifier: GPL-3.0-or-later
#include "limit.h"

#include <stdexcept>

__global__ void limit_each(const sample* in, sample* out, std::int64_t count, float most)
{
    const std::int64_t index = std::int64_t{ blockIdx.x } * blockDim.x + threadIdx.x;
    if (index < count)
        out[index] = limited(in[index], most);
}

void limit_on_gpu(
    const sample* in, sample* out, std::int64_t count, float most, void* stream)
{
    constexpr int threads = 256;
    const auto blocks = static_cast<unsigned>((count + threads - 1) / threads);
    limit_each<<<blocks, threads, 0, static_cast<cudaStream_t>(stream)>>>(in, out, count,
                                                                          most);
    if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess)
        throw std::runtime_error(cudaGetErrorString(status));
}
