// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Long medians. Each team finds one group in each column of a strip.

#include "spectral/median_tiles.h"

namespace gr::gpudsp {
namespace median {

/// A team's place.
struct group_rows {
    const key* in;
    key* out;

    GPUDSP_STEP group_rows(const median_job& job, int64_t index)
    {
        const uint32_t groups = job.out_rows / job.group;
        const uint32_t strip = static_cast<uint32_t>(index) / groups;
        const int first = static_cast<int>(index - strip * groups) * job.group;
        in = job.in_row(strip, first);
        out = job.out_row(strip, first);
    }
};

/// Rows of a team's scratch memory, upwards or downwards.
struct scratch_rows {
    key* first;
    int stride = lane_count;

    GPUDSP_STEP scratch_rows operator+(int rows) const
    {
        return { first + rows * stride, stride };
    }

    template <int Size>
    GPUDSP_STEP void load(key* values, int lane) const
    {
        GPUDSP_STRAIGHT
        for (int i = 0; i < Size; ++i)
            values[i] = first[i * stride + lane];
    }

    template <int Size>
    GPUDSP_STEP void store(const key* values, int lane) const
    {
        GPUDSP_STRAIGHT
        for (int i = 0; i < Size; ++i)
            first[i * stride + lane] = values[i];
    }
};

/// The networks of median_network.h run on blocks in memory, until the candidates
/// are few enough for registers.
struct long_step {
    static constexpr int block = 32;
    static constexpr int few = 16;

    median_job job;

    /// Orders two blocks row by row, and with `AndWithin` then sorts each. If both were
    /// sorted, `Reversed` leaves the lower half of their values in the first.
    template <bool Reversed, bool AndWithin>
    static GPUDSP_STEP void order_blocks(scratch_rows lower, scratch_rows upper)
    {
        lanes_apart([&](int lane) {
            key low[block];
            key high[block];
            lower.load<block>(low, lane);
            upper.load<block>(high, lane);
            GPUDSP_STRAIGHT
            for (int i = 0; i < block; ++i)
                order(low[i], high[Reversed ? block - 1 - i : i]);
            sort_bitonic<AndWithin ? block : 1>(low);
            lower.store<block>(low, lane);
            sort_bitonic<AndWithin ? block : 1>(high);
            upper.store<block>(high, lane);
        });
    }

    /// Sorts `count` input rows, padded to `size`.
    static GPUDSP_STEP void sort_rows(const key* in, int count, int size, scratch_rows to)
    {
        for (int first = 0; first < size; first += block)
            lanes_apart([&](int lane) {
                key values[block];
                read_input<block>(values, in + first * lane_count + lane);
                pad<block>(values, count - first);
                sort<block>(values);
                (to + first).store<block>(values, lane);
            });
        each_sorting_pair(size / block, [&](int low, int high) {
            order_blocks<true, true>(to + low * block, to + high * block);
        });
    }

    /// narrow(), for `size` extra values that fall.
    static GPUDSP_STEP void
    narrow_rows(scratch_rows candidates, scratch_rows extras, int size)
    {
        for (int first = 0; first < size; first += few)
            lanes_apart([&](int lane) {
                key low[few];
                key extra[few];
                key high[few];
                (candidates + first).load<few>(low, lane);
                (extras + first).load<few>(extra, lane);
                (candidates + size + first).load<few>(high, lane);
                GPUDSP_STRAIGHT
                for (int i = 0; i < few; ++i)
                    extra[i] = middle_of(low[i], extra[i], high[i]);
                (extras + first).store<few>(extra, lane);
            });
        for (int gap = size / 2; gap > block; gap /= 2)
            for (int first = 0; first < size; first += block)
                if ((first & gap) == 0)
                    order_blocks<false, false>(extras + first, extras + first + gap);
        for (int first = 0; first < size; first += 2 * block)
            order_blocks<false, true>(extras + first, extras + first + block);
    }

    /// Where the values start that the `size` windows from `first` share, beyond those
    /// that twice as many share.
    GPUDSP_STEP int extras_of(int first, int size) const
    {
        return (first & size) == 0 ? first + size - 1 : first - size + job.length;
    }

    GPUDSP_STEP void operator()(int64_t index) const
    {
        const group_rows rows(job, index);
        const scratch_rows scratch{ job.scratch + index * job.scratch_stride };
        const auto candidates_of = [&](int size) {
            return scratch + 2 * (job.group - size);
        };
        const int length = job.length;
        for (int first = 0; first < job.group; first += block) {
            for (int size = job.group; size > block; size /= 2) {
                if ((first & (size - 1)) != 0)
                    continue;
                const bool is_core = size == job.group;
                const scratch_rows own = candidates_of(size);
                const scratch_rows falling{ (own + (size - 1)).first, -lane_count };
                sort_rows(rows.in + extras_of(first, size) * lane_count,
                          is_core ? length - size + 1 : size, size,
                          is_core ? own : falling);
                if (!is_core)
                    narrow_rows(candidates_of(2 * size), own, size);
            }
            const key* extras = rows.in + extras_of(first, block) * lane_count;
            const scratch_rows wider = candidates_of(2 * block);
            lanes_apart([&](int lane) {
                key more[block];
                key candidates[2 * block];
                key middle[block];
                read_input<block>(more, extras + lane);
                wider.load<block>(candidates, lane);
                (wider + block).load<block>(candidates + block, lane);
                narrow<block>(candidates, more, middle);
                finish<block, lane_count>(middle, rows.in + first * lane_count + lane,
                                          length, rows.out + first * lane_count + lane);
            });
        }
    }
};

} // namespace median

template <class Backend>
void median_loops<Backend>::filter(stream& queue, const median_job& job)
{
    Backend::teams(queue, 0, job.strips * (job.out_rows / job.group),
                   median::long_step{ job });
}

} // namespace gr::gpudsp
