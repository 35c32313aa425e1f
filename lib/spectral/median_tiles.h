// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Medians for the step that uses them. Short ones never go to memory.

#include "spectral/median.h"
#include "spectral/median_network.h"

namespace gr::gpudsp::median {

template <int Size>
GPUDSP_STEP void read_input(key* values, const key* rows)
{
    GPUDSP_STRAIGHT
    for (int i = 0; i < Size; ++i)
        values[i] = read_only(rows + i * lane_count);
}

/// From the candidates of the Size windows that start at `in`.
template <int Size, int Stride>
GPUDSP_STEP void finish(const key* candidates, const key* in, int length, key* out)
{
    key before[Size - 1];
    key after[Size - 1];
    read_input<Size - 1>(before, in);
    read_input<Size - 1>(after, in + length * lane_count);
    resolve<Size, Stride>(candidates, before, after, out);
}

/// For lengths from Size - 1 to Size + Core - 1.
template <int Size, int Core = Size>
GPUDSP_STEP void find_groups(const key* in, int length, int rows, lane_tile& tile)
{
    for (int first = 0; first < rows; first += Size, in += Size * lane_count)
        lanes_apart([&, out = tile.at[first]](int lane) {
            key core[Core];
            read_input<Core>(core, in + (Size - 1) * lane_count + lane);
            pad<Core>(core, length - Size + 1);
            sort<Core>(core);
            finish<Size, lane_tile::stride>(core + (Core - Size) / 2, in + lane, length,
                                            out + lane);
        });
}

/// Fills `rows` of a tile with a strip's medians from `first`.
GPUDSP_STEP void
fill_tile(const median_job& job, int64_t strip, int first, int rows, lane_tile& tile)
{
    const key* in = job.in_row(strip, first);
    if (job.group == 4) {
        find_groups<4>(in, job.length, rows, tile);
    } else if (job.group == 8) {
        find_groups<8>(in, job.length, rows, tile);
    } else if (job.length < 32) {
        find_groups<16>(in, job.length, rows, tile);
    } else if (job.length < 40) {
        find_groups<16, 24>(in, job.length, rows, tile);
    } else if (!job.is_long()) {
        find_groups<16, 48>(in, job.length, rows, tile);
    } else {
        const key* found = job.out_row(strip, first);
        GPUDSP_UNROLL
        for (int row = 0; row < lane_count; ++row)
            lanes_apart([&](int lane) {
                tile.at[row][lane] = read_only(found + row * lane_count + lane);
            });
    }
}

} // namespace gr::gpudsp::median
