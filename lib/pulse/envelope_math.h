// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Droop and overshoot, from every sample of a pulse's top.

#include "compute/lane_ranges.h"
#include "pulse/pulse_span.h"

namespace gr::gpudsp {

/// A pulse's clean samples in working memory.
struct pulse_body {
    cfloat* samples;
    float rise; ///< the half-amplitude crossings, as places among the samples
    float fall;
    float rise_foot; ///< how far the edges reach beyond them
    float fall_foot;
    int first; ///< the samples between the edges
    int end;
    float noise; ///< as magnitude_noise()

    GPUDSP_STEP float magnitude(int index) const
    {
        return sqrtf(power_of(samples[index]));
    }

    /// The first sample from a share of the way between the crossings.
    GPUDSP_STEP int sample_at(float share) const
    {
        const auto index = static_cast<int>(ceilf(rise + share * (fall - rise)));
        return lesser(greater(index, first), end);
    }
};

/// In percent, and NaN where noise hides them.
struct top_faults {
    float droop = NAN;
    float overshoot = NAN;
};

GPUDSP_STEP top_faults find_top_faults(const pulse_body& body)
{
    const int first = body.sample_at(0.15F);
    const int end = body.sample_at(0.85F);
    if (end - first < 4)
        return {};
    const line_fit top = fit_line(first, end, [&](int k) { return body.magnitude(k); });
    const auto slope = static_cast<float>(top.slope());
    const float middle = static_cast<float>(first + end - 1) / 2;
    const auto level_at = [&, mean = static_cast<float>(top.mean)](float place) {
        return mean + slope * (place - middle);
    };
    const float start = level_at(body.rise);
    if (!(start > 0))
        return {};
    const auto scatter =
        static_cast<float>(greater(0.0, top.scatter()) / (top.count - 2));
    // The floor can be too high, as where there is no noise at all.
    const float noise = top.count < 16 ? body.noise : lesser(body.noise, 2 * scatter);
    const auto top_level = static_cast<float>(top.mean);

    constexpr float finest = 0.05F; // no figure is given that could be further off
    top_faults faults;
    const float width = body.fall - body.rise;
    if (sqrtf(greater(noise, scatter) / static_cast<float>(top.xx)) * width <
        finest * top_level)
        faults.droop = -100 * slope * width / start;

    const int from = greater(0, static_cast<int>(ceilf(body.rise)));
    const int to = body.sample_at(0.25F);
    const float excess = greatest_in(from, to, [&](int k) {
        return body.magnitude(k) - level_at(static_cast<float>(k));
    });
    const float by_chance = sqrtf(body.noise > 0 ? noise : scatter) *
                            (1.5F + sqrtf(2 * logf(static_cast<float>(to - from + 1))));
    if (excess > by_chance * (by_chance < 3 * finest * start ? 1 : 2))
        faults.overshoot = 100 * excess / start;
    else if (by_chance < finest * start)
        faults.overshoot = 0;
    return faults;
}

} // namespace gr::gpudsp
