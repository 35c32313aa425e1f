// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The short preset's check on the floor. The least of four noise powers averages a
// quarter of their mean, and short pulses hardly move it, however dense they are.

#include "pulse/probe_math.h"

namespace gr::gpudsp {

/// Loud noise counts too, but not a steady magnitude or what is far above `quiet`.
GPUDSP_STEP float noise_in_troughs(const probe_set& x, cfloat dc, const moments& quiet)
{
    const auto power = [&](int k, int i) { return power_of(x.at(k, i) - dc); };
    const auto means = probe_mean(power);
    const auto noise = probe_mean<4>([&](int k, int i) {
        return 4 * lesser(lesser(power(4 * k, i), power(4 * k + 1, i)),
                          lesser(power(4 * k + 2, i), power(4 * k + 3, i)));
    });
    return mean_over(lanes_where([&](int i) {
                         return noise[i] < 2.5F * means[i] &&
                                noise[i] < 32 * quiet.variance;
                     }),
                     [&](int i) { return noise[i]; });
}

/// The mean of the samples within a power of `reach` of `centre`.
GPUDSP_STEP cfloat mean_near(const probe_set& x, cfloat centre, float reach)
{
    const auto total = [&](auto value) {
        const auto sums = probe_mean([&](int k, int i) {
            return power_of(x.at(k, i) - centre) <= reach ? value(x.at(k, i)) : 0.0F;
        });
        return sum_over(all_lanes, [&](int i) { return sums[i]; });
    };
    const float count = total([](cfloat) { return 1.0F; });
    return { total([](cfloat sample) { return sample.re; }) / count,
             total([](cfloat sample) { return sample.im; }) / count };
}

/// The least noise that a converter's steps allow; see with_grain(). In the densest train
/// it shows only between samples that are two apart.
GPUDSP_STEP float grain_of(const probe_set& x)
{
    const auto steps = probe_fold<probe_samples - 2>(
        [&](int k, int i) {
            const float near = power_of(x.at(k + 1, i) - x.at(k, i));
            const float far = power_of(x.at(k + 2, i) - x.at(k, i));
            return lesser(near > 0 ? near : INFINITY, far > 0 ? far : INFINITY);
        },
        [](float a, float b) { return lesser(a, b); });
    constexpr float coarsest = 1 / 127.5F; // any larger step is a pulse's
    return lesser(least_over(all_lanes, [&](int i) { return steps[i]; }),
                  coarsest * coarsest) /
           2;
}

/// Its power is NaN where the frame shows none.
template <class Reader>
GPUDSP_STEP noise_floor trough_floor_of(const detector_job& job,
                                        const Reader& reader,
                                        int64_t frame,
                                        const moments& quiet)
{
    const int64_t length =
        lesser<int64_t>(frame_samples, reader.view.end - frame * frame_samples);
    if (length < int64_t{ probe_samples } * lane_count)
        return { {}, NAN, 1 };
    const probe_set x = read_probes(job, reader, frame, length);
    // A coherent train pulls the mean its way, the more so at the centre frequency.
    const float about_zero = noise_in_troughs(x, {}, quiet);
    const bool is_nearer_zero =
        about_zero >= 0 && !(noise_in_troughs(x, quiet.mean, quiet) <= 2 * about_zero);
    cfloat dc = is_nearer_zero ? cfloat{} : quiet.mean;
    for (int pass = 0; pass < 2; ++pass)
        dc = mean_near(x, dc, 4 * noise_in_troughs(x, dc, quiet));
    return { dc, greater(noise_in_troughs(x, dc, quiet), grain_of(x)), 1 };
}

/// Narrow-band noise has troughs too, but passes through them smoothly.
GPUDSP_STEP bool lies_beneath(float trough_power, const moments& quiet, float ratio)
{
    return trough_power * ratio < quiet.variance && trough_power < quiet.incoherence;
}

/// Where every probe holds pulses, `floor` is too high. Where a gain control ducks round
/// each pulse, it is far below most of the noise, whose samples would pass for pulses.
GPUDSP_STEP noise_floor checked_by_troughs(const detector_job& job,
                                           int64_t frame,
                                           noise_floor floor,
                                           const moments& quiet)
{
    const auto near = per_lane([&](int lane) {
        const int64_t index = frame - 1 + lane;
        return lane < 3 && index >= 0 && index < job.to.profiled
                   ? job.trough_floors[index]
                   : noise_floor{ {}, NAN, 1 };
    });
    const lane_mask known =
        lanes_where([&](int i) { return near[i].power <= 32 * floor.power; });
    const float power = mean_over(known, [&](int i) { return near[i].power; });
    constexpr float beyond_chance = 1.3F;
    if (lies_beneath(power, quiet, beyond_chance * beyond_chance))
        return { { mean_over(known, [&](int i) { return near[i].dc.re; }),
                   mean_over(known, [&](int i) { return near[i].dc.im; }) },
                 power,
                 1 };
    if (job.rules.automatic && power > beyond_chance * floor.power)
        floor.margin = greater(floor.margin, power / floor.power);
    return floor;
}

} // namespace gr::gpudsp
