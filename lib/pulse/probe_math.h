// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Short runs of samples from all over a frame, and the statistics of each.

#include "compute/lanes.h"
#include "pulse/detector_job.h"

namespace gr::gpudsp {

constexpr int probe_samples = 16;

/// As far as noise reaches when it only flickers between a converter's nearest codes.
constexpr float flicker = 2.5F / 128;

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

/// Scatters the probes, so that no pulse rate can keep step with them.
GPUDSP_STEP int64_t probe_start(int64_t seed, int lane, int64_t frame_length)
{
    constexpr int choices = frame_samples / probe_samples / lane_count;
    uint32_t hash = static_cast<uint32_t>(seed * lane_count + lane) * 0x9e3779b1U;
    hash = (hash ^ (hash >> 15)) * 0x85ebca6bU;
    const int64_t place = lane * choices + (hash >> 16) % choices;
    const int64_t places = frame_length / probe_samples;
    return place * places / (choices * lane_count) * probe_samples;
}

template <class Reader>
GPUDSP_STEP probe_set
read_probes(const detector_job& job, const Reader& reader, int64_t frame, int64_t length)
{
    const int64_t seed = frame + (job.first_sample == 0 ? job.rules.frames_before : 0);
    const auto starts = per_lane([&](int lane) {
        return frame * frame_samples + probe_start(seed, lane, length);
    });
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
    return samples;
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
        // The pairs hold each end sample only once.
        const float ends = (power_of(x.at(0, i)) + power_of(x.at(pairs, i))) / 2;
        const float paired_power =
            ((variance[i] + power_of(mean(i))) * probe_samples - ends) / pairs;
        const float coherent = sqrtf(power_of({ lag_re[i], lag_im[i] }));
        return moments{ mean(i), variance[i], power_variance[i],
                        greater(0.0F, paired_power - coherent), least_step[i] };
    });
}

/// The greatest squared distance of each probe's samples from `centre`.
GPUDSP_STEP lanes<float> probe_reach(const probe_set& x, cfloat centre)
{
    return probe_fold<probe_samples>(
        [&](int k, int i) { return power_of(x.at(k, i) - centre); },
        [](float a, float b) { return greater(a, b); });
}

/// Four neighbouring samples: few enough to fit between the pulses of a dense train.
struct trough {
    cfloat mean;
    float power; ///< about the centre that it was sought from
};

/// The quarter of each probe that lies nearest `centre`.
GPUDSP_STEP lanes<trough> probe_troughs(const probe_set& x, cfloat centre)
{
    return per_lane([&](int i) {
        trough lowest{ {}, INFINITY };
        GPUDSP_UNROLL
        for (int k = 0; k < probe_samples; k += 4) {
            const cfloat a = x.at(k, i);
            const cfloat b = x.at(k + 1, i);
            const cfloat c = x.at(k + 2, i);
            const cfloat d = x.at(k + 3, i);
            const float power = (power_of(a - centre) + power_of(b - centre) +
                                 power_of(c - centre) + power_of(d - centre)) /
                                4;
            if (power < lowest.power)
                lowest = { { (a.re + b.re + c.re + d.re) / 4,
                             (a.im + b.im + c.im + d.im) / 4 },
                           power };
        }
        return lowest;
    });
}

} // namespace gr::gpudsp
