// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Pools the quiet ones among up to 32 parts of a stream, be they probes or frames.

#include "compute/lanes.h"
#include "pulse/detector_job.h"

namespace gr::gpudsp {

GPUDSP_STEP moments no_samples() { return { {}, NAN, 0, 0, 0 }; }

GPUDSP_STEP float power_about(const moments& m, cfloat centre)
{
    return m.variance + power_of(m.mean - centre);
}

GPUDSP_STEP float total_power(const moments& m) { return power_about(m, {}); }

GPUDSP_STEP bool is_white(const moments& m) { return 2 * m.incoherence > m.variance; }

/// The noise beneath a signal of constant magnitude, from the second and fourth moments.
GPUDSP_STEP float noise_under_carrier(const moments& m)
{
    const float power = total_power(m);
    return m.power_variance /
           (power + sqrtf(greater(0.0F, power * power - m.power_variance)));
}

/// Whether the samples are a signal well above their noise, rather than noise and DC.
GPUDSP_STEP bool is_carrier(const moments& m)
{
    constexpr float least_snr = 20;
    constexpr float greatest_dc = 0.4F;
    const float dc_power = power_of(m.mean);
    const float noise = noise_under_carrier(m);
    if (dc_power > greatest_dc * greatest_dc)
        return total_power(m) > least_snr * noise;
    // Noise that only turns the DC offset a little leaves its magnitude steady.
    if (32 * m.variance < dc_power)
        return false;
    // Coherence rules out noise that flips between a converter's innermost codes.
    return m.variance > least_snr * noise && m.incoherence < m.variance / 2;
}

GPUDSP_STEP cfloat pooled_mean(const lanes<moments>& parts, lane_mask mask)
{
    return { mean_over(mask, [&](int i) { return parts[i].mean.re; }),
             mean_over(mask, [&](int i) { return parts[i].mean.im; }) };
}

GPUDSP_STEP lanes<float> powers_about(const lanes<moments>& parts, cfloat centre)
{
    return per_lane([&](int i) { return power_about(parts[i], centre); });
}

GPUDSP_STEP moments pooled(const lanes<moments>& parts, lane_mask mask)
{
    moments m;
    m.mean = pooled_mean(parts, mask);
    const auto spread = powers_about(parts, m.mean);
    m.variance = mean_over(mask, [&](int i) { return spread[i]; });
    const float power = total_power(m);
    m.power_variance = mean_over(mask, [&](int i) {
        const float excess = total_power(parts[i]) - power;
        return parts[i].power_variance + excess * excess;
    });
    m.incoherence = mean_over(mask, [&](int i) { return parts[i].incoherence; });
    m.least_step = least_over(mask, [&](int i) { return parts[i].least_step; });
    return m;
}

/// How much further than white noise this noise strays above its mean. The narrower it
/// is, the less a mean of 16 samples steadies it.
GPUDSP_STEP float margin_for(float incoherence, float power)
{
    constexpr float greatest = 4;
    if (!(incoherence < power))
        return 1;
    return greater(1.0F, lesser(greatest, 0.45F * sqrtf(power / incoherence)));
}

struct pooling {
    int rank;        ///< the quietest part that is trusted, counted from 1
    int smooth_rank; ///< likewise in narrow-band noise, whose quietest parts can be far
                     ///< below the rest
    float band;      ///< parts within this ratio of power are alike
    int quorum;      ///< so many alike are surely more than chance
};

constexpr pooling of_probes{ 3, 8, 3, 8 };
constexpr pooling of_frames{ 1, 1, 2, 3 };

/// Pools the parts at the lowest level of magnitude, if most lie there. Those that hold a
/// pulse's edge are left out.
GPUDSP_STEP moments pool_steady(const lanes<moments>& parts,
                                lane_mask usable,
                                pooling how)
{
    const auto powers = powers_about(parts, {});
    const float level = ranked(powers, usable, how.rank);
    const lane_mask alike = usable & lanes_between(powers, level / 4, level * how.band);
    const auto is_most = [&](lane_mask some) {
        return 2 * count_bits(some) > count_bits(usable);
    };
    if (!is_most(alike))
        return no_samples();
    const auto ripple = per_lane([&](int i) { return parts[i].power_variance; });
    const lane_mask steady =
        alike & lanes_between(ripple, 0, 8 * ranked(ripple, alike, how.rank));
    return is_most(steady) ? pooled(parts, steady) : no_samples();
}

/// A first guess at the DC offset: the mean of a part that other quiet ones crowd around.
/// Pulses near 0 Hz can crowd too, so a crowd counts for more the nearer it is to zero.
GPUDSP_STEP cfloat likely_dc(const lanes<moments>& parts, lane_mask usable, pooling how)
{
    const auto variances =
        masked(usable, INFINITY, [&](int i) { return parts[i].variance; });
    const float reach = how.band * ranked(variances, usable, how.rank);
    const auto re = per_lane([&](int i) { return parts[i].mean.re; });
    const auto im = per_lane([&](int i) { return parts[i].mean.im; });
    const auto mean_of = [&](int lane) { return cfloat{ re.of(lane), im.of(lane) }; };
    const auto crowd_around = [&](cfloat centre) {
        return usable & lanes_between(powers_about(parts, centre), 0, reach);
    };

    const auto nearness =
        per_lane([&](int i) { return power_of(parts[i].mean) + reach / 16; });
    lane_mask rest = usable & lanes_between(variances, 0, reach);
    cfloat best{};
    float best_score = -1;
    while (rest != 0) {
        const int lane = lane_ranked(nearness, rest, 1);
        rest &= ~(lane_mask{ 1 } << lane);
        const int size = lesser(count_bits(crowd_around(mean_of(lane))), how.quorum);
        const float score =
            static_cast<float>(size * size * size * size) / nearness.of(lane);
        if (score > best_score) {
            best = mean_of(lane);
            best_score = score;
        }
        if (size == how.quorum)
            break;
    }
    return best;
}

/// Pools a carrier if there is nothing quieter, or else the noise and DC.
GPUDSP_STEP moments pool_quiet(const lanes<moments>& parts, lane_mask usable, pooling how)
{
    const int quartile = (count_bits(usable) + 3) / 4;
    how.rank = lesser(how.rank, quartile);

    // A slow carrier's parts lie on a circle, where a search for DC would pick an arc.
    if (const moments steady = pool_steady(parts, usable, how); is_carrier(steady))
        return steady;

    // The level starts low, the more so in narrow-band noise, and climbs to the mean.
    auto powers = powers_about(parts, likely_dc(parts, usable, how));
    float level = ranked(powers, usable, how.rank);
    const auto incoherence_of = [&](lane_mask mask) {
        return mean_over(mask, [&](int i) { return parts[i].incoherence; });
    };
    if (2 * incoherence_of(usable & lanes_between(powers, 0, level)) < level)
        level = ranked(powers, usable, lesser(how.smooth_rank, quartile));
    const float least = level / 4;
    lane_mask quiet = usable & lanes_between(powers, least, level * how.band);
    for (int pass = 0; pass < 8; ++pass) {
        powers = powers_about(parts, pooled_mean(parts, quiet));
        level = mean_over(quiet, [&](int i) { return powers[i]; });
        const float margin = margin_for(incoherence_of(quiet), level);
        const lane_mask next = usable & lanes_between(powers, lesser(least, level),
                                                      level * how.band * margin);
        if (next == quiet || next == 0)
            break;
        quiet = next;
    }
    return pooled(parts, quiet);
}

struct part_kinds {
    lane_mask varying;
    lane_mask constant;
};

GPUDSP_STEP part_kinds sort_parts(const lanes<moments>& parts)
{
    const lane_mask finite = lanes_where([&](int i) {
        return is_finite_power(parts[i].variance + parts[i].power_variance);
    });
    const lane_mask varying = lanes_where([&](int i) { return parts[i].variance > 0; });
    return { finite & varying, finite & ~varying };
}

/// The constant part nearest zero.
GPUDSP_STEP moments silence_of(const lanes<moments>& parts, lane_mask constant)
{
    if (constant == 0)
        return no_samples();
    const int lane = lane_ranked(powers_about(parts, {}), constant, 1);
    return { pooled_mean(parts, lane_mask{ 1 } << lane), 0, 0, 0, 0 };
}

} // namespace gr::gpudsp
