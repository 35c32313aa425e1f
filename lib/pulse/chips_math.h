// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// How many equal chips explain the places of a code's jumps. Places are in cells.

#include "compute/lane_ranges.h"

namespace gr::gpudsp {

struct jump_list {
    const double* places;
    int count;
    float begin; ///< of the first chip
    float end;   ///< of the last

    /// From 0 for the first chip's beginning to count + 1 for the last one's end.
    GPUDSP_STEP double border(int k) const
    {
        return k == 0 ? begin : k > count ? end : places[k - 1];
    }

    GPUDSP_STEP float run(int k) const
    {
        return static_cast<float>(border(k + 1) - border(k));
    }

    GPUDSP_STEP float shortest_run(int first, int beyond) const
    {
        const float whole = end - begin;
        return whole - greatest_in(first, beyond, [&](int k) { return whole - run(k); });
    }
};

struct chip_grid {
    float cost; ///< the lower, the likelier; infinite for a grid that does not fit
    int chips;
    float size;
};

/// Counts each run in chips of about `size`, and fits a grid to that.
GPUDSP_STEP chip_grid fit_grid(const jump_list& jumps, float jump_error, float size)
{
    constexpr double end_weight = 0.2; // an edge is less sharp than a jump
    double total = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    double chip = 0;
    for (int k = 0; k <= jumps.count + 1; ++k) {
        const double place = jumps.border(k);
        const double weight = k == 0 || k > jumps.count ? end_weight : 1;
        chip += k == 0 ? 0 : greater(1.0F, floorf(jumps.run(k - 1) / size + 0.5F));
        total += weight;
        x += weight * chip;
        y += weight * place;
        xx += weight * chip * chip;
        xy += weight * chip * place;
        yy += weight * place * place;
    }
    const double along = xy - x * y / total;
    const auto misfit =
        static_cast<float>(yy - y * y / total - along * along / (xx - x * x / total)) /
        (jump_error * jump_error);
    // A finer grid fits anything, so it pays for each jump's choice of places.
    const auto count = static_cast<float>(jumps.count);
    const float cost = greater(0.0F, misfit / 2) + count * logf(static_cast<float>(chip));
    return { misfit < 2 * count + 12 && size >= 1.6F ? cost : INFINITY,
             static_cast<int>(chip), static_cast<float>(along / (xx - x * x / total)) };
}

/// Tries chips from a little over the shortest run down to a third of it. The first and
/// the last chip may end at half amplitude or take in their whole edges, whose feet lie
/// `before` and `after` the list's ends. Returns 0 if no count stands out.
GPUDSP_STEP int count_chips(const jump_list& jumps, float before, float after)
{
    const jump_list wider{ jumps.places, jumps.count, jumps.begin - before,
                           jumps.end + after };
    const float shortest = wider.shortest_run(0, jumps.count + 1);
    const float jump_error = 0.3F + 0.015F * shortest;
    const float largest = 1.1F * shortest + 1.5F;
    constexpr int sizes = lane_count / 2;
    const float ratio = logf(greater(shortest / 3.3F, 1.6F) / largest) / (sizes - 1);
    lanes<float> costs;
    lanes<int> chips;
    each_lane([&](int lane) {
        const float size = largest * expf(ratio * static_cast<float>(lane % sizes));
        const jump_list& list = lane < sizes ? jumps : wider;
        // Long runs are miscounted until the size is exact.
        const chip_grid own =
            fit_grid(list, jump_error, fit_grid(list, jump_error, size).size);
        costs[lane] = own.cost;
        chips[lane] = own.chips;
    });
    const int best = lane_ranked(costs, all_lanes, 1);
    const float cost = costs.of(best);
    const int count = chips.of(best);
    const lane_mask rivals = lanes_where(
        [&](int lane) { return chips[lane] != count && costs[lane] < cost + 0.5F; });
    // Short chips hide a jump in each edge, and a few others then fit some grid by
    // chance.
    const bool is_sure =
        jumps.count > 2 || jumps.end - jumps.begin > 4.0F * static_cast<float>(count);
    return cost < INFINITY && rivals == 0 && is_sure ? count : 0;
}

} // namespace gr::gpudsp
