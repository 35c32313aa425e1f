// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The noise floor and DC offset. Short probes of a frame are pooled into its profile, and
// the profiles of a window of frames into a floor, both by keeping the quiet ones.

#include "compute/lanes.h"
#include "pulse/detector_job.h"

namespace gr::gpudsp {

constexpr int probe_samples = 16;

/// Noise no stronger than this can leave an 8-bit converter on one code for a whole
/// probe.
constexpr float faint_power = 0x1p-12F;

GPUDSP_STEP moments no_samples() { return { {}, NAN, 0, 0, 0 }; }

GPUDSP_STEP float total_power(const moments& m) { return m.variance + power_of(m.mean); }

/// A probe to a lane, laid out so that the CPU works on all of them at once.
struct probe_set {
    lanes<float> re[probe_samples];
    lanes<float> im[probe_samples];

    GPUDSP_STEP cfloat at(int k, int lane) const { return { re[k][lane], im[k][lane] }; }
};

/// Combines `value(k, lane)` for k below Count.
template <int Count, class Value, class Combine>
GPUDSP_STEP lanes<float> probe_fold(Value value, Combine combine)
{
    auto total = per_lane([&](int i) { return value(0, i); });
    GPUDSP_UNROLL
    for (int k = 1; k < Count; ++k)
        each_lane([&](int i) { total[i] = combine(total[i], value(k, i)); });
    return total;
}

template <int Count = probe_samples, class Value>
GPUDSP_STEP lanes<float> probe_mean(Value value)
{
    const auto sum = probe_fold<Count>(value, [](float a, float b) { return a + b; });
    return per_lane([&](int i) { return sum[i] * (1.0F / Count); });
}

GPUDSP_STEP lanes<moments> probe_moments(const probe_set& x)
{
    // About the first sample, so that a constant probe has a variance of exactly zero.
    const auto re = probe_mean([&](int k, int i) { return x.re[k][i] - x.re[0][i]; });
    const auto im = probe_mean([&](int k, int i) { return x.im[k][i] - x.im[0][i]; });
    const auto mean = [&](int i) {
        return cfloat{ x.re[0][i] + re[i], x.im[0][i] + im[i] };
    };
    const auto variance =
        probe_mean([&](int k, int i) { return power_of(x.at(k, i) - mean(i)); });
    const auto power_variance = probe_mean([&](int k, int i) {
        const float excess = power_of(x.at(k, i)) - (variance[i] + power_of(mean(i)));
        return excess * excess;
    });

    constexpr int pairs = probe_samples - 1;
    const auto lag_re = probe_mean<pairs>([&](int k, int i) {
        return x.re[k][i] * x.re[k + 1][i] + x.im[k][i] * x.im[k + 1][i];
    });
    const auto lag_im = probe_mean<pairs>([&](int k, int i) {
        return x.re[k][i] * x.im[k + 1][i] - x.im[k][i] * x.re[k + 1][i];
    });
    const auto least_step = probe_fold<pairs>(
        [&](int k, int i) {
            const float step = power_of(x.at(k + 1, i) - x.at(k, i));
            return step > 0 ? step : INFINITY;
        },
        [](float a, float b) { return lesser(a, b); });
    return per_lane([&](int i) {
        return moments{ mean(i), variance[i], power_variance[i],
                        sqrtf(power_of({ lag_re[i], lag_im[i] })), least_step[i] };
    });
}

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
    // Coherence rules out noise that flips between a converter's innermost codes.
    return m.variance > least_snr * noise && m.coherence - dc_power > m.variance / 2;
}

GPUDSP_STEP cfloat pooled_mean(const lanes<moments>& parts, lane_mask mask)
{
    return { mean_over(mask, [&](int i) { return parts[i].mean.re; }),
             mean_over(mask, [&](int i) { return parts[i].mean.im; }) };
}

GPUDSP_STEP lanes<float> powers_about(const lanes<moments>& parts, cfloat centre)
{
    return per_lane(
        [&](int i) { return parts[i].variance + power_of(parts[i].mean - centre); });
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
    m.coherence = mean_over(mask, [&](int i) { return parts[i].coherence; });
    m.least_step = least_over(mask, [&](int i) { return parts[i].least_step; });
    return m;
}

GPUDSP_STEP cfloat mean_of_lane(const lanes<moments>& parts, int lane)
{
    return pooled_mean(parts, lane_mask{ 1 } << lane);
}

/// Pools the quiet ones among `usable`: the `rank`th quietest and those within `band`
/// times its power.
GPUDSP_STEP moments pool_quiet(const lanes<moments>& parts,
                               lane_mask usable,
                               int rank,
                               float band)
{
    rank = lesser(rank, (count_bits(usable) + 3) / 4);
    const auto within = [&](const lanes<float>& powers, float least, float most) {
        return usable & lanes_where([&](int i) {
                   return powers[i] >= least && powers[i] <= most;
               });
    };

    // A slow carrier's parts lie on a circle, where a search for DC would pick an arc.
    auto powers = powers_about(parts, {});
    float level = powers.of(lane_ranked(powers, usable, rank));
    const moments whole = pooled(parts, within(powers, level / 4, level * band));
    if (is_carrier(whole))
        return whole;

    // Low power passes over pulses at 0 Hz, and low variance over those that cancel DC.
    const auto score = per_lane([&](int i) { return powers[i] + 4 * parts[i].variance; });
    powers = powers_about(parts, mean_of_lane(parts, lane_ranked(score, usable, rank)));
    level = powers.of(lane_ranked(powers, usable, rank));

    // The level starts low, the more so in narrow-band noise, and climbs to the mean.
    const float least = level / 4;
    lane_mask quiet = within(powers, least, level * band);
    for (int pass = 0; pass < 2; ++pass) {
        powers = powers_about(parts, pooled_mean(parts, quiet));
        level = mean_over(quiet, [&](int i) { return powers[i]; });
        const lane_mask next = within(powers, lesser(least, level), level * band);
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
    return { mean_of_lane(parts, lane), 0, 0, 0, 0 };
}

/// Scatters the probes, so that no pulse rate can keep step with them.
GPUDSP_STEP int64_t probe_start(int64_t frame, int lane, int64_t frame_length)
{
    constexpr int choices = frame_samples / probe_samples / lane_count;
    uint32_t hash = static_cast<uint32_t>(frame * lane_count + lane) * 0x9e3779b1U;
    hash = (hash ^ (hash >> 15)) * 0x85ebca6bU;
    const int64_t place = lane * choices + (hash >> 16) % choices;
    const int64_t places = frame_length / probe_samples;
    return frame * frame_samples +
           place * places / (choices * lane_count) * probe_samples;
}

template <class Reader>
GPUDSP_STEP moments profile_frame(const Reader& reader, int64_t frame)
{
    const int64_t length =
        lesser<int64_t>(frame_samples, reader.view.end - frame * frame_samples);
    // A stream's last scrap would be a poor witness, unless it is all there is.
    if (length < (frame == 0 ? probe_samples : probe_samples * lane_count))
        return no_samples();
    const auto starts =
        per_lane([&](int lane) { return probe_start(frame, lane, length); });
    each_lane([&](int lane) { reader.expect(starts[lane]); });
    probe_set samples;
    each_lane([&](int lane) {
        cfloat own[probe_samples];
        reader.read(starts[lane], own);
        GPUDSP_UNROLL
        for (int k = 0; k < probe_samples; ++k) {
            samples.re[k][lane] = own[k].re;
            samples.im[k][lane] = own[k].im;
        }
    });
    const auto probes = probe_moments(samples);

    auto [usable, constant] = sort_parts(probes);
    if (constant != 0) {
        // Beside digital silence, what varies is a signal unless it is faint or white.
        const moments silence = silence_of(probes, constant);
        const float quietest =
            least_over(usable, [&](int i) { return total_power(probes[i]); });
        const int white =
            count_bits(usable & lanes_where([&](int i) {
                           return 2 * probes[i].coherence < total_power(probes[i]);
                       }));
        const bool noisy = white >= 4 && 2 * white > count_bits(usable);
        if (total_power(silence) <= quietest && !noisy) {
            const auto away = powers_about(probes, silence.mean);
            usable &= lanes_where([&](int i) { return away[i] <= faint_power; });
        }
        if (usable == 0)
            return silence;
    }
    return usable != 0 ? pool_quiet(probes, usable, 3, 3) : no_samples();
}

GPUDSP_STEP noise_floor floor_of_frame(const detector_job& job, int64_t frame)
{
    const int64_t window_end =
        greater<int64_t>(frame + floor_lead_frames(job.rules), least_floor_frames);
    const auto profiles = per_lane([&](int lane) {
        const int64_t index = window_end - floor_window_frames + lane;
        const bool exists = index >= 0 && index < lesser(window_end, job.to.profiled);
        return exists ? job.profiles[index] : no_samples();
    });
    // Recorders pad with zeros, so silence is the floor only where there is nothing else.
    const auto [varying, constant] = sort_parts(profiles);
    const moments quiet = varying != 0 ? pool_quiet(profiles, varying, 1, 2)
                                       : silence_of(profiles, constant);
    if (is_carrier(quiet))
        return { {}, noise_under_carrier(quiet) };
    // Noise below a converter's step shows as runs of one code and then another.
    const float grain = is_finite_power(quiet.least_step) ? quiet.least_step / 2 : 0;
    return { quiet.mean, greater(quiet.variance, grain) };
}

} // namespace gr::gpudsp
