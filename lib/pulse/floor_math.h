// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The noise floor and DC offset. Short probes of a frame are pooled into its profile, and
// the profiles of a window of frames into a floor, both by keeping the quiet ones.

#include "pulse/margin_math.h"
#include "pulse/troughs_math.h"

namespace gr::gpudsp {

/// The probes that show noise, where others show digital `silence`: all of them if they
/// are white, and otherwise those that only flicker between a converter's nearest codes.
GPUDSP_STEP lane_mask noise_beside_silence(const probe_set& samples,
                                           const lanes<moments>& probes,
                                           lane_mask varying,
                                           const moments& silence)
{
    const float quietest =
        least_over(varying, [&](int i) { return total_power(probes[i]); });
    const auto reach = probe_reach(samples, silence.mean);
    const int white = count_bits(varying & lanes_where([&](int i) {
                                     // A fast phase code is white too, but it is either
                                     // off or at its peak.
                                     const float power = total_power(probes[i]);
                                     return 2 * probes[i].incoherence > power &&
                                            probes[i].power_variance + power * power <
                                                0.8F * power * reach[i];
                                 }));
    if (total_power(silence) > 4 * quietest ||
        (white >= 4 && 2 * white > count_bits(varying)))
        return varying;
    return varying & lanes_between(reach, 0, flicker * flicker);
}

/// The noise in gaps around `centre` that are too short for a probe, if there are such.
GPUDSP_STEP moments noise_in_short_gaps(const probe_set& samples,
                                        const lanes<moments>& probes,
                                        lane_mask usable,
                                        cfloat centre)
{
    constexpr float least_depth = 16;
    constexpr int least_gaps = 6;
    const auto troughs = probe_troughs(samples, centre);
    const auto depths = per_lane([&](int i) { return troughs[i].power; });
    const auto powers = powers_about(probes, centre);
    lane_mask gaps = usable & lanes_where([&](int i) {
                         return least_depth * depths[i] < powers[i] &&
                                depths[i] < probes[i].incoherence;
                     });
    if (count_bits(gaps) < least_gaps)
        return no_samples();
    // The deepest are luckier than the rest, so they only set the scale.
    gaps =
        usable & lanes_between(depths, 0, 4 * ranked(depths, gaps, least_gaps / 2 + 1));

    const cfloat mean{ mean_over(gaps, [&](int i) { return troughs[i].mean.re; }),
                       mean_over(gaps, [&](int i) { return troughs[i].mean.im; }) };
    const float variance = greater(0.0F, mean_over(gaps, [&](int i) {
                                             return depths[i];
                                         }) - power_of(mean - centre));
    // Narrow-band noise has troughs too, but passes through them smoothly.
    if (variance > 1.25F * mean_over(gaps, [&](int i) { return probes[i].incoherence; }))
        return no_samples();
    // Beside silent gaps, a large step is the pulses' own and no converter's.
    const float step = least_over(gaps, [&](int i) { return probes[i].least_step; });
    const bool is_silent = variance == 0 && mean_over(gaps, [&](int i) {
                                                return powers[i];
                                            }) > flicker * flicker;
    return { mean, variance, variance * (variance + 2 * power_of(mean)), variance,
             is_silent ? 0 : step };
}

/// Where nearly every probe holds some pulse, `pool` is a signal: one that is not white,
/// or one at the centre frequency that looks like DC. Returns the noise in its gaps, or
/// else `pool`.
GPUDSP_STEP moments quieter_than(const moments& pool,
                                 const probe_set& samples,
                                 const lanes<moments>& probes,
                                 lane_mask usable)
{
    const int centres = !is_white(pool)                            ? 2
                        : power_of(pool.mean) > 16 * pool.variance ? 1
                                                                   : 0;
    moments best = pool;
    for (int attempt = 0; attempt < centres; ++attempt) {
        const cfloat centre = attempt == 0 ? cfloat{} : pooled_mean(probes, usable);
        const lane_mask rare_gaps =
            usable & lanes_where([&](int i) {
                return 16 * power_about(probes[i], centre) < power_about(pool, centre) &&
                       is_white(probes[i]);
            });
        const moments gaps = rare_gaps != 0
                                 ? pooled(probes, rare_gaps)
                                 : noise_in_short_gaps(samples, probes, usable, centre);
        const bool at_centre = power_of(gaps.mean - centre) < gaps.variance;
        if (3 * gaps.variance < best.variance ||
            (at_centre && 16 * gaps.variance < power_about(best, centre)))
            best = gaps;
    }
    return best;
}

template <class Reader>
GPUDSP_STEP moments profile_frame(const detector_job& job,
                                  const Reader& reader,
                                  int64_t frame)
{
    const int64_t length =
        lesser<int64_t>(frame_samples, reader.view.end - frame * frame_samples);
    // A stream's last scrap would be a poor witness, unless it is all there is.
    if (length < (frame == 0 ? probe_samples : probe_samples * lane_count))
        return no_samples();
    const probe_set samples = read_probes(job, reader, frame, length);
    const auto probes = probe_moments(samples);

    auto [usable, constant] = sort_parts(probes);
    if (constant != 0) {
        const moments silence = silence_of(probes, constant);
        usable = noise_beside_silence(samples, probes, usable, silence);
        if (usable == 0)
            return silence;
    }
    if (usable == 0)
        return no_samples();
    const moments quiet = pool_quiet(probes, usable, of_probes);
    return constant == 0 ? quieter_than(quiet, samples, probes, usable) : quiet;
}

/// Noise below a converter's step shows as runs of one code and then another.
GPUDSP_STEP moments with_grain(moments m)
{
    const float missing = m.least_step / 2 - m.variance;
    if (missing > 0 && is_finite_power(missing) && !is_carrier(m)) {
        m.variance += missing;
        m.incoherence += missing;
    }
    return m;
}

GPUDSP_STEP noise_floor measured_floor(const detector_job& job, int64_t frame)
{
    const int64_t window_end =
        greater<int64_t>(frame + floor_lead_frames(job.rules), least_floor_frames);
    const auto profiles = per_lane([&](int lane) {
        const int64_t index = window_end - floor_window_frames + lane;
        const bool exists = index >= 0 && index < lesser(window_end, job.to.profiled);
        return exists ? with_grain(job.profiles[index]) : no_samples();
    });
    // Recorders pad with zeros, so silence is the floor only where there is nothing else.
    const auto [varying, constant] = sort_parts(profiles);
    const moments silence = silence_of(profiles, constant);
    const moments quiet =
        varying != 0 ? pool_quiet(profiles, varying, of_frames) : silence;
    if (is_carrier(quiet)) {
        const bool has_gaps = 2 * total_power(silence) < total_power(quiet);
        return { has_gaps ? silence.mean : cfloat{}, noise_under_carrier(quiet), 1 };
    }
    noise_floor floor{ quiet.mean, quiet.variance, 1 };
    if (job.rules.automatic)
        floor.margin = margin_for_drift(profiles, varying, quiet);
    if (job.rules.follows_floor && job.rules.unit == judged::samples)
        return checked_by_troughs(job, frame, floor, quiet);
    if (job.rules.automatic)
        floor.margin = greater(job.rules.unit == judged::windows
                                   ? margin_for_window(quiet, job.rules.on_power)
                                   : margin_for(quiet.incoherence, quiet.variance),
                               floor.margin);
    return floor;
}

GPUDSP_STEP noise_floor floor_of_frame(const detector_job& job, int64_t frame)
{
    const auto [dc, power, margin] = measured_floor(job, frame);
    const float least = job.rules.min_floor;
    if (power < least)
        return { dc, least, greater(margin * power / least, 1.0F) };
    return { dc, power, margin };
}

} // namespace gr::gpudsp
