// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Whether a pulse's phase is level but for jumps.

#include "pulse/chips_math.h"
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
    int longest_break = 0;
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
        longest_break = greater(longest_break, first - level_end);
        level_end = end;
    }
};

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
    const int longest_break =
        greater(collector.longest_break, track.count - collector.level_end);
    if (collector.jumps == 0 || 2 * pooled.count < track.count ||
        longest_break > 4 + track.count / 10 ||
        !track.explains(pooled.scatter(), pooled.count - collector.stretches - 1, 0.025F))
        return {};

    const jump_list jumps{ track.phases, collector.jumps, track.rise, track.fall };
    const int chips = count_chips(jumps, track.rise_foot, track.fall_foot);
    const float unit = jumps.shortest_run(1, jumps.count);
    const int uneven = sum_in(
        1, jumps.count, [&](int k) { return jumps.run(k) > 1.5F * unit + 1 ? 1 : 0; });
    const float mean_jump = collector.jumped / static_cast<float>(jumps.count);
    const bool is_marked = chips > 0 && chips < 8 * jumps.count &&
                           3 * chips < track.count &&
                           longest_break * chips < track.count && mean_jump > 0.22F &&
                           4 * uneven >= jumps.count - 1;

    // Narrow-band noise jumps at its dips too, but by any amount and at any time.
    const float ripple =
        sum_in(0, track.count, [&](int k) { return power_of(track.cells[k]); }) /
            (static_cast<float>(track.count) * track.level * track.level) -
        1;
    const bool is_level = ripple < 0.04F + 4 * pi * pi * 2 * track.noise;
    return { is_level || (is_marked && mean_jump > 0.43F), chips, is_marked };
}

} // namespace gr::gpudsp
