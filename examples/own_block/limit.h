// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cmath>
#include <cstdint>

#ifdef __CUDACC__
#define ON_BOTH __host__ __device__
#else
#define ON_BOTH
#endif

struct sample {
    float i;
    float q;
};

/// Keeps the phase, and holds the magnitude to `most`.
ON_BOTH inline sample limited(sample in, float most)
{
    const float scale = fminf(1, most / hypotf(in.i, in.q));
    return { in.i * scale, in.q * scale };
}

/// Queues that for `count` samples on a cudaStream_t.
void limit_on_gpu(
    const sample* in, sample* out, std::int64_t count, float most, void* stream);
