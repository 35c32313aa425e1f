// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Whether a pulse's phase is level but for jumps, and on how many chips those lie.

#include "pulse/phase_math.h"

namespace gr::gpudsp {

struct phase_code {
    bool fits = false;
    int chips = 0;          ///< 0 where the jumps lie on no grid
    bool is_marked = false; ///< its jumps are too large and uneven to be beats
};

/// The usual step from cell to cell, with the jumps left out.
GPUDSP_STEP float carrier_step(const phase_track& track, float least_jump)
{
    float carrier = 0;
    for (int pass = 0; pass < 3; ++pass) {
        const float limit =
            greater(least_jump, pass == 0 ? 0.24F : 0.12F / static_cast<float>(pass));
        const auto sums = sums_in<float, 2>(1, track.count, [&](int k, auto& term) {
            const float rest = wrapped(track.step_to(k) - carrier);
            term[0] = fabsf(rest) < limit ? 1 : 0;
            term[1] = term[0] * rest;
        });
        carrier += sums.values[1] / greater(sums.values[0], 1.0F);
    }
    return carrier;
}

/// Takes the level stretches in order. The places of the jumps between them go over the
/// phases that are done with.
struct jump_collector {
    const phase_track& track;
    float carrier;
    line_fit pooled{};
    int stretches = 0;
    int jumps = 0;
    float jumped = 0; ///< cycles in all
    int level_end = 0;
    double level_phase = 0; ///< the latest stretch's, without the carrier, at its end

    GPUDSP_STEP void add_stretch(int first, int end)
    {
        if (end - first < 2)
            return;
        const line_fit own = track.line_through(first, end);
        pooled.count += own.count;
        pooled.xx += own.xx;
        pooled.xy += own.xy;
        pooled.yy += own.yy;
        const int ends = lesser(end - first, 3);
        const auto phase_from = [&](int from) {
            double sum = 0;
            for (int k = from; k < from + ends; ++k)
                sum += track.phases[k] - double{ carrier } * k;
            return sum / ends;
        };
        const auto change = static_cast<float>(phase_from(first) - level_phase);
        level_phase = phase_from(end - ends);
        lanes_meet();
        if (stretches++ > 0 && fabsf(wrapped(change)) > 0.07F + 2 * sqrtf(track.noise)) {
            once([&] { track.phases[jumps] = (level_end - 1 + first) / 2.0; });
            ++jumps;
            jumped += fabsf(wrapped(change));
        }
        level_end = end;
    }
};

struct chip_grid {
    float cost; ///< the lower, the likelier; infinite for a grid that does not fit
    int chips;
};

/// Counts each run in chips of about `size`, and fits a grid to that. `places` are the
/// jumps'. The pulse's ends weigh less, since its edges may or may not be part of a chip.
GPUDSP_STEP chip_grid fit_grid(
    const phase_track& track, const double* places, int jumps, float shortest, float size)
{
    const float jump_error = 0.3F + 0.015F * shortest;
    const float end_error =
        0.3F + 1.0F / static_cast<float>(track.cell_size) + 0.03F * shortest;
    const double end_weight = jump_error * jump_error / (end_error * end_error);
    double total = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    double chip = 0;
    double earlier = track.rise;
    for (int k = -1; k <= jumps; ++k) {
        const bool is_end = k < 0 || k == jumps;
        const double place = k < 0 ? track.rise : is_end ? track.fall : places[k];
        const float run =
            k < 0 ? 0
                  : greater(1.0F,
                            floorf(static_cast<float>(place - earlier) / size + 0.5F));
        const double weight = is_end ? end_weight : 1;
        chip += run;
        total += weight;
        x += weight * chip;
        y += weight * place;
        xx += weight * chip * chip;
        xy += weight * chip * place;
        yy += weight * place * place;
        earlier = place;
    }
    const double along = xy - x * y / total;
    const auto misfit =
        static_cast<float>(yy - y * y / total - along * along / (xx - x * x / total)) /
        (jump_error * jump_error);
    // A finer grid fits anything, so it pays for each jump's choice of places.
    const auto count = static_cast<float>(jumps);
    const float cost = greater(0.0F, misfit / 2) + count * logf(static_cast<float>(chip));
    return { misfit < 2 * count + 12 && size >= 1.6F ? cost : INFINITY,
             static_cast<int>(chip) };
}

struct run_lengths {
    float shortest;
    float longest;
};

/// Of the runs from `first` to `end`, where run k leads up to jump k.
GPUDSP_STEP run_lengths
runs_of(const phase_track& track, const double* places, int jumps, int first, int end)
{
    const auto run = [&](int k) {
        return static_cast<float>((k < jumps ? places[k] : track.fall) -
                                  (k > 0 ? places[k - 1] : track.rise));
    };
    const float longest = greatest_in(first, end, run);
    return { longest - greatest_in(first, end, [&](int k) { return longest - run(k); }),
             longest };
}

/// Tries chips from a little over the shortest run down to a third of it. Returns 0 if no
/// count stands out.
GPUDSP_STEP int count_chips(const phase_track& track, const double* places, int jumps)
{
    const float shortest = runs_of(track, places, jumps, 0, jumps + 1).shortest;
    const float largest = 1.1F * shortest + 3;
    const float ratio = logf(greater(shortest / 3.3F, 1.6F) / largest) / (lane_count - 1);
    lanes<float> costs;
    lanes<int> chips;
    each_lane([&](int lane) {
        const chip_grid own = fit_grid(track, places, jumps, shortest,
                                       largest * expf(ratio * static_cast<float>(lane)));
        costs[lane] = own.cost;
        chips[lane] = own.chips;
    });
    const int best = lane_ranked(costs, all_lanes, 1);
    const float cost = costs.of(best);
    const int count = chips.of(best);
    const lane_mask rivals = lanes_where(
        [&](int lane) { return chips[lane] != count && costs[lane] < cost + 0.5F; });
    return cost < INFINITY && rivals == 0 ? count : 0;
}

/// Spoils the track's phases.
GPUDSP_STEP phase_code find_code(const phase_track& track)
{
    const float least_jump = greater(0.05F, 4.5F * sqrtf(2 * track.noise));
    jump_collector collector{ track, carrier_step(track, least_jump) };
    // A filter makes a reversal a dip, in which the phase means little.
    const auto is_weak = [&](int k) {
        return power_of(track.cells[k]) < 0.3F * track.level * track.level;
    };
    int begun = 0;
    for (int first = 1; first < track.count; first += lane_count) {
        lane_mask breaks = lanes_where([&](int lane) {
            const int k = first + lane;
            return k < track.count &&
                   (fabsf(wrapped(track.step_to(k) - collector.carrier)) > least_jump ||
                    is_weak(k) || is_weak(k - 1));
        });
        for (; breaks != 0; breaks &= breaks - 1) {
            collector.add_stretch(begun, first + lowest_bit(breaks));
            begun = first + lowest_bit(breaks);
        }
    }
    collector.add_stretch(begun, track.count);
    lanes_meet();

    const line_fit& pooled = collector.pooled;
    phase_code code;
    code.fits =
        collector.jumps > 0 && 2 * pooled.count >= track.count &&
        track.explains(pooled.scatter(), pooled.count - collector.stretches - 1, 0.025F);
    if (!code.fits)
        return code;
    const int jumps = collector.jumps;
    const run_lengths inner = runs_of(track, track.phases, jumps, 1, jumps);
    code.chips = count_chips(track, track.phases, jumps);
    code.is_marked = code.chips > 0 && code.chips < 8 * jumps &&
                     3 * code.chips < track.count &&
                     collector.jumped > 0.22F * static_cast<float>(jumps) &&
                     (jumps < 3 || inner.longest > 1.5F * inner.shortest + 1);
    return code;
}

} // namespace gr::gpudsp
