// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/memory.h"

namespace gr::gpudsp {

/// The most points that one cuFFT call transforms, as a power of two.
constexpr int cuda_fft_batch_order = 24;

/// stream::fft() by cuFFT. Plans are shared by all streams for the life of the process.
class cuda_fft
{
public:
    explicit cuda_fft(stream& queue) : d_stream(queue), d_work(queue) {}

    void transform(cfloat* frames, int order, int64_t count);

private:
    stream& d_stream;
    buffer<char> d_work;
};

} // namespace gr::gpudsp
