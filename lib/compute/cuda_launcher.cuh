// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/cuda_stream.h"
#include "compute/memory.h"
#include "compute/tile.h"

#include <cub/device/device_scan.cuh>

namespace gr::gpudsp {

/// A group of more than a warp is a block of its own.
template <int Group, class Step>
constexpr int block_threads =
    Group > lane_count                    ? Group
    : std::is_base_of_v<uses_tiles, Step> ? tiled_teams* lane_count
                                          : 256;

/// Holding a kernel to 64 registers keeps enough warps resident to hide memory's latency.
/// A step that needs more specialises this.
template <class Step>
constexpr int resident_threads = 1024;

template <int ThreadsPerIndex, class Step>
__global__ void __launch_bounds__((block_threads<ThreadsPerIndex, Step>),
                                  resident_threads<Step> /
                                      (block_threads<ThreadsPerIndex, Step>))
    run_step(const __grid_constant__ Step step, int64_t first, int64_t end)
{
    const int64_t thread = int64_t{ blockIdx.x } * blockDim.x + threadIdx.x;
    const int64_t index = first + thread / ThreadsPerIndex;
    if (index < end)
        step(index);
}

/// Runs steps on a cuda_stream; see host_launcher.
struct cuda_launcher {
    /// Gives each index `Threads` threads.
    template <int Threads, class Step>
    static void groups(stream& queue, int64_t first, int64_t end, const Step& step)
    {
        if (first >= end)
            return;
        constexpr int block = block_threads<Threads, Step>;
        const auto grid = static_cast<unsigned>(ceil_div((end - first) * Threads, block));
        const active_stream active(queue);
        run_step<Threads><<<grid, block, 0, active>>>(step, first, end);
        check_cuda(cudaGetLastError(), "launching a kernel");
    }

    template <class Step>
    static void threads(stream& queue, int64_t first, int64_t end, const Step& step)
    {
        groups<1>(queue, first, end, step);
    }

    template <class Step>
    static void
    vector_threads(stream& queue, int64_t first, int64_t end, const Step& step)
    {
        threads(queue, first, end, step);
    }

    template <class Step>
    static void teams(stream& queue, int64_t first, int64_t end, const Step& step)
    {
        groups<lane_count>(queue, first, end, step);
    }

    template <class T, class Combine>
    static void scan(stream& queue,
                     T* items,
                     int64_t count,
                     T start,
                     Combine combine,
                     buffer<char>& scratch)
    {
        const active_stream active(queue);
        std::size_t bytes = 0;
        const auto run = [&](void* memory) {
            check_cuda(cub::DeviceScan::ExclusiveScan(memory, bytes, items, items,
                                                      combine, start,
                                                      static_cast<int>(count), active),
                       "launching a scan");
        };
        run(nullptr);
        run(scratch.reserve(static_cast<int64_t>(bytes)));
    }
};

} // namespace gr::gpudsp
