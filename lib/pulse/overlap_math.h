// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Two signals on different frequencies beat: for a while, their power is a sinusoid.

#include "compute/lane_ranges.h"

namespace gr::gpudsp {

constexpr int beat_points = 16;

/// A sinusoid's neighbours sum to a fixed multiple of the point between them. Each point
/// is a mean power within its `stride` samples.
GPUDSP_STEP bool beats_from(const cfloat* samples, int stride, float noise_power)
{
    const int taken = lesser(stride, 4);
    float powers[beat_points];
    float mean = 0;
    GPUDSP_UNROLL
    for (int k = 0; k < beat_points; ++k) {
        powers[k] = 0;
        for (int turn = 0; turn < taken; ++turn)
            powers[k] += power_of(samples[k * stride + turn]);
        mean += powers[k] / beat_points;
    }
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
    return variance > 0.055F + 4 * noise && variance < 0.7F && multiple < 1.5F &&
           misfit < 0.08F * variance + (2 + multiple * multiple) * noise;
}

GPUDSP_STEP bool has_beats(const cfloat* samples, int count, float noise_power)
{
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
        for (int first = 0; first < last + hop; first += hop * lane_count)
            if (lanes_where([&](int lane) {
                    const int start = first + lane * hop;
                    return start < last + hop &&
                           beats_from(samples + lesser(start, last), stride, noise_power);
                }) != 0)
                return true;
    }
    return false;
}

} // namespace gr::gpudsp
