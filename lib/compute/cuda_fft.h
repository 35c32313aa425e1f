// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/memory.h"

#include <cuda_runtime_api.h>

namespace gr::gpudsp {

/// The transforms of a stream, by cuFFT. Plans are shared by all streams for the life of
/// the process.
class cuda_fft
{
public:
    /// A plan's batch is fixed and the number of frames is not, so each size gets a
    /// ladder of batches with these many points, and four times apart.
    static constexpr int64_t least_points = 1 << 18;
    static constexpr int64_t most_points = 1 << 24;

    /// The first rung that holds `points`.
    static int64_t room_for(int64_t points);

    explicit cuda_fft(stream& queue) : d_stream(queue), d_work(queue) {}

    void transform(cfloat* frames, int order, int64_t count);
    void transform(const frame_fft& kind, void* from, void* to, int64_t count);

private:
    void attach(int plan, std::size_t work_bytes, cudaStream_t active);

    stream& d_stream;
    buffer<char> d_work;
};

} // namespace gr::gpudsp
