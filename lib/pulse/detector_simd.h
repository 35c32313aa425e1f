// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The detector's inner loops, built for each instruction set and chosen at run time.

#include "compute/portable.h"

namespace gr::gpudsp::simd {

/// Writes one block's powers about `dc`, and returns the highest that is not NaN.
float block_power(const cfloat* samples, cfloat dc, bool sound_only, float* powers);

/// The same from 16-bit samples, which are converted on the way.
float block_power_of_shorts(
    const std::int16_t* parts, float scale, cfloat dc, bool sound_only, float* powers);

/// For each cell of a block, a bit for each power that reaches the cell's level.
void cell_bits(const float* powers, const float* levels, uint32_t* bits);

} // namespace gr::gpudsp::simd
