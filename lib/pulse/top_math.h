// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A pulse's top, from a fixed number of its samples.

#include "compute/lanes.h"
#include "pulse/pulse_span.h"

namespace gr::gpudsp {

/// Magnitudes round one pulse, by their distance from its first sample.
template <class Reader>
struct envelope {
    const Reader& reader;
    pulse_span pulse;
    int begin; ///< of those that may be read, guards included
    int end;

    /// NaN for a sample that is not among them, or not finite.
    template <int Count, class Place>
    GPUDSP_STEP void read(Place place, float (&out)[Count]) const
    {
        int places[Count];
        int held[Count];
        GPUDSP_UNROLL
        for (int k = 0; k < Count; ++k) {
            places[k] = place(k);
            held[k] = lesser(greater(places[k], begin), end - 1);
        }
        cfloat samples[Count];
        reader.gather(pulse.first, held, samples);
        GPUDSP_UNROLL
        for (int k = 0; k < Count; ++k) {
            const float power = power_of(samples[k] - pulse.dc);
            const float magnitude = sqrtf(power);
            out[k] = (held[k] == places[k]) & is_finite_power(power) ? magnitude : NAN;
        }
    }
};

struct pulse_top {
    float level; ///< in the middle
    float tilt;  ///< from there to the end; 0 unless it stands out from the scatter
    float scatter;
    int first; ///< about where the pulse is strong
    int last;
};

constexpr int top_probes = 32;

/// Fits a parabola to the probes from `first` to `last`, and keeps the terms that stand
/// out. `reach` is half the pulse, in probes.
GPUDSP_STEP pulse_top
fit_top(const float (&levels)[top_probes], int first, int last, float reach, float noise)
{
    const auto count = static_cast<float>(last - first + 1);
    const float middle = static_cast<float>(first + last) / 2;
    const float spread = (count * count - 1) / 12;
    float sums[3]{};
    float squares = 0;
    float origin = 0; // taken off first, so that the squares keep their precision
    GPUDSP_UNROLL
    for (int k = 0; k < top_probes; ++k) {
        if (k < first || k > last)
            continue;
        origin = k == first ? levels[k] : origin;
        const float x = static_cast<float>(k) - middle;
        const float y = levels[k] - origin;
        sums[0] += y;
        sums[1] += y * x;
        sums[2] += y * (x * x - spread);
        squares += y * y;
    }
    pulse_top top{ origin + sums[0] / count, 0, sqrtf(noise), 0, 0 };
    if (count < 5)
        return top;
    const float slope = sums[1] / (count * spread);
    const float bend = sums[2] / (count * spread * (count * count - 4) / 15);
    const float rest =
        squares - sums[0] * sums[0] / count - slope * sums[1] - bend * sums[2];
    const float variance = greater(noise, rest / (count - 3));
    constexpr float standing_out = 12; // 3.5 standard deviations
    if (slope * sums[1] > standing_out * variance)
        top.tilt = greater(-top.level / 2, lesser(top.level / 2, slope * reach));
    if (bend < 0 && bend * sums[2] > standing_out * variance)
        top.level -= bend * spread;
    top.scatter = sqrtf(variance);
    return top;
}

/// The dips of a filtered phase code are no part of its top, if the rest is level.
GPUDSP_STEP void pass_over_dips(
    const float (&levels)[top_probes], int first, int last, float noise, pulse_top& top)
{
    float count = 0;
    float sum = 0;
    float squares = 0;
    GPUDSP_UNROLL
    for (int k = 0; k < top_probes; ++k) {
        const float height = levels[k] - top.level;
        if (k >= first && k <= last && height > 0) {
            count += 1;
            sum += height;
            squares += height * height;
        }
    }
    const float mean = sum / count;
    const float scatter = sqrtf(greater(noise, squares / count - mean * mean));
    if (2 * count >= static_cast<float>(last - first + 1) && 2 * scatter < top.scatter &&
        scatter < 0.08F * top.level)
        top = { top.level + mean, 0, scatter, 0, 0 };
}

/// A low threshold lets in skirts and tails, so the probes close in on the strong part.
template <class Reader>
GPUDSP_STEP pulse_top find_top(const envelope<Reader>& around, float noise)
{
    for (int first = 0, width = around.pulse.width;;) {
        const int count = lesser(width, top_probes);
        const int spread = greater(width, top_probes);
        const auto place = [&](int k) {
            return first + (2 * k + 1) * spread / (2 * top_probes);
        };
        float levels[top_probes];
        around.read(place, levels);

        // Two probes together, where there are enough, so that a spike is no top.
        float highest = 0;
        GPUDSP_UNROLL
        for (int k = 0; k < top_probes; ++k) {
            const float pair = lesser(levels[k], levels[k > 0 ? k - 1 : 1]);
            if (k < count)
                highest = greater(highest, count < 8 ? levels[k] : pair);
        }
        const uint32_t strong = bits_where<top_probes>(
            [&](int k) { return (k < count) & (levels[k] >= 0.4F * highest); });
        if (strong == 0)
            return { NAN, 0, 0, 0, 0 };
        const int low = lowest_bit(strong);
        const int high = highest_bit(strong);
        const int begin = low == 0 ? first : place(low - 1) + 1;
        const int end = high == count - 1 ? first + width : place(high + 1);
        const int kept = high - low + 1;
        if (width <= top_probes || 4 * kept >= 3 * top_probes) {
            const int margin = (kept + 1) / 4;
            pulse_top top = fit_top(levels, low + margin, high - margin,
                                    static_cast<float>(kept) / 2, noise);
            if (top.scatter * top.scatter > 4 * noise && top.scatter > 0.05F * top.level)
                pass_over_dips(levels, low + margin, high - margin, noise, top);
            top.first = begin;
            top.last = end - 1;
            return top;
        }
        first = begin;
        width = end - begin;
    }
}

} // namespace gr::gpudsp
