// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Whether a pulse dwells equally long on each of several frequencies.

#include "pulse/phase_math.h"

namespace gr::gpudsp {

constexpr int least_step_cells = 6;

struct step_grid {
    const phase_track& track;
    int steps;

    /// The cell that lies a share of the way through a step.
    GPUDSP_STEP int cell(int step, float share) const
    {
        const float place = track.rise + (static_cast<float>(step) + share) *
                                             (track.fall - track.rise) /
                                             static_cast<float>(steps);
        return lesser(greater(static_cast<int>(floorf(place + 0.5F)), 0),
                      track.count - 1);
    }

    /// From three cells of each step. A smooth sweep bends a third as much within the
    /// steps as between them.
    GPUDSP_STEP bool bends_only_between() const
    {
        if (track.count < steps * least_step_cells)
            return false;
        float within = 0;
        float between = 0;
        double earlier = 0;
        for (int step = 0; step < steps; ++step) {
            const int first = cell(step, 1.0F / 6);
            const int half = (cell(step, 5.0F / 6) - first) / 2;
            const double* phases = track.phases + first;
            const double slope = (phases[2 * half] - phases[0]) / (2 * half);
            const auto bend =
                static_cast<float>(phases[0] - 2 * phases[half] + phases[2 * half]);
            const auto change =
                static_cast<float>(step > 0 ? (slope - earlier) * half : 0);
            within += bend * bend / static_cast<float>(steps);
            between += change * change / static_cast<float>(steps - 1);
            earlier = slope;
        }
        // Noise's share of the bends is not held against the grid.
        return between > 0.01F + 40 * track.noise &&
               between > 30 * (within - 9 * track.noise);
    }

    /// The misfit to a line in each step, for the steps themselves or for stretches that
    /// straddle their borders.
    GPUDSP_STEP line_fit misfit(bool straddling) const
    {
        const float shift = straddling ? 0.5F : 0;
        line_fit total{};
        for (int step = 0; step < steps - (straddling ? 1 : 0); ++step) {
            const line_fit own = track.line_through(cell(step, shift + 0.15F),
                                                    cell(step, shift + 0.85F) + 1);
            total.yy += own.scatter();
            total.count += own.count - 2;
        }
        return total;
    }

    GPUDSP_STEP bool fits() const
    {
        const line_fit inside = misfit(false);
        if (!track.explains(inside.yy, inside.count, 0.02F))
            return false;
        const line_fit across = misfit(true);
        return across.yy / across.count > 3 * inside.yy / inside.count;
    }
};

GPUDSP_STEP bool is_stepped(const phase_track& track)
{
    constexpr int most_steps = 65;
    for (int first = 2; first <= most_steps; first += lane_count) {
        lane_mask likely = lanes_where([&](int lane) {
            return step_grid{ track, first + lane }.bends_only_between();
        });
        for (; likely != 0; likely &= likely - 1)
            if (step_grid{ track, first + lowest_bit(likely) }.fits())
                return true;
    }
    return false;
}

} // namespace gr::gpudsp
