// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Two signals on different frequencies beat: for a while, their power is a sinusoid.

#include "compute/lane_ranges.h"
#include "pulse/pulse_span.h"

namespace gr::gpudsp {

constexpr int beat_points = 16;

enum class envelope_kind { level, uneven, beating };

/// A sinusoid's neighbours sum to a fixed multiple of the point between them, which is
/// near 2 if the points hold few cycles.
GPUDSP_STEP envelope_kind judge_powers(const float (&powers)[beat_points],
                                       float noise_power,
                                       float most_multiple = 1.5F)
{
    float mean = 0;
    for (const float power : powers)
        mean += power / beat_points;
    constexpr int inner = beat_points - 2;
    float x = 0;
    float y = 0;
    float xx = 0;
    float xy = 0;
    float yy = 0;
    GPUDSP_UNROLL
    for (int k = 1; k <= inner; ++k) {
        const float own = powers[k] / mean - 1;
        const float beside = (powers[k - 1] + powers[k + 1]) / mean - 2;
        x += own / inner;
        y += beside / inner;
        xx += own * own / inner;
        xy += own * beside / inner;
        yy += beside * beside / inner;
    }
    const float variance = xx - x * x;
    const float multiple = (xy - x * y) / variance;
    const float misfit = yy - y * y - multiple * multiple * variance;
    const float noise = 2 * noise_power / mean;
    // From a second signal 15 dB down to an equal one, and for nearly two cycles or more.
    if (!(variance > 0.055F + 4 * noise))
        return envelope_kind::level;
    return variance < 0.7F && multiple < most_multiple &&
                   misfit < 0.08F * variance + (2 + multiple * multiple) * noise
               ? envelope_kind::beating
               : envelope_kind::uneven;
}

/// Each point is a mean power within its `stride` samples.
GPUDSP_STEP envelope_kind judge_window(const cfloat* samples,
                                       int stride,
                                       float noise_power)
{
    const int taken = lesser(stride, 4);
    float powers[beat_points]{};
    for (int turn = 0; turn < taken; ++turn) {
        GPUDSP_UNROLL
        for (int k = 0; k < beat_points; ++k)
            powers[k] += power_of(samples[k * stride + turn]);
    }
    return judge_powers(powers, noise_power);
}

/// The detector parts a slow beat at its nulls. Each piece has the next ones in its
/// guards.
template <class Reader>
GPUDSP_STEP bool is_one_beat(const Reader& reader, const pulse_record& record)
{
    if (record.width < 8 || record.length < 5 * record.width / 2)
        return false;
    const pulse_span pulse(record);
    float powers[beat_points];
    int places[beat_points];
    cfloat samples[beat_points];
    for (int k = 0; k < beat_points; ++k)
        places[k] = (2 * k + 1) * record.length / (2 * beat_points);
    reader.gather(record.offset, places, samples);
    for (int k = 0; k < beat_points; ++k)
        powers[k] = power_of(pulse.clean(samples[k]));
    return judge_powers(powers, 2 * magnitude_noise(record), 1.65F) ==
           envelope_kind::beating;
}

GPUDSP_STEP bool has_beats(const cfloat* samples, int count, float noise_power)
{
    if (count < beat_points)
        return false;
    // A level envelope, which is the usual kind, needs no search.
    constexpr int edge = 3;
    const float sum =
        sum_in(edge, count - edge, [&](int k) { return sqrtf(power_of(samples[k])); });
    const auto inner = static_cast<float>(count - 2 * edge);
    const float mean = sum / inner;
    const float limit = 0.15F * mean + 2.5F * sqrtf(noise_power / 2);
    const float strays = sum_in(edge, count - edge, [&](int k) {
        return fabsf(sqrtf(power_of(samples[k])) - mean) > limit ? 1.0F : 0.0F;
    });
    if (strays < 2)
        return false;

    for (int stride = 1; stride * beat_points <= count; stride += (stride + 2) / 3) {
        const int hop = stride * beat_points / 4;
        const int last = count - stride * beat_points;
        int uneven = 0;
        int beating = 0;
        for (int first = 0; first < last + hop; first += hop * lane_count) {
            const auto kinds = per_lane([&](int lane) {
                const int start = first + lane * hop;
                return start < last + hop ? judge_window(samples + lesser(start, last),
                                                         stride, noise_power)
                                          : envelope_kind::level;
            });
            uneven += count_bits(
                lanes_where([&](int i) { return kinds[i] == envelope_kind::uneven; }));
            beating += count_bits(
                lanes_where([&](int i) { return kinds[i] == envelope_kind::beating; }));
        }
        // Noise beats here and there. Two pulses are otherwise uneven only at their
        // edges.
        constexpr int at_edges = 14;
        if (3 * beating > greater(0, uneven - at_edges))
            return true;
    }
    return false;
}

} // namespace gr::gpudsp
