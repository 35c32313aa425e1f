// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/float_math.h"
#include "compute/tile.h"
#include "spectral/edges.h"
#include "spectral/forward.h"

namespace gr::gpudsp {

/// What one team takes of a frame.
constexpr int frame_span = 1024;

/// A short frame would leave most of a GPU's team idle, so it gets this many threads.
constexpr int short_frame_threads = 8;

template <bool Short>
struct window_step {
    window_job job;
    uint32_t spans;

    template <class Action>
    static GPUDSP_STEP void share(int64_t index, int count, Action action)
    {
        if constexpr (Short)
            for (int i = static_cast<int>(index % short_frame_threads); i < count;
                 i += short_frame_threads)
                action(i);
        else
            share_out(count, action);
    }

    /// The float at `place` from a channel's start, where that is not in the channel.
    GPUDSP_STEP float outside(int64_t channel, int64_t place) const
    {
        const int half = job.floats / 2;
        const float* padding = place < 0 ? job.before : job.after;
        place += place < 0 ? half : -job.samples.end * job.parts;
        return padding != nullptr && place < half ? padding[channel * half + place] : 0;
    }

    GPUDSP_STEP void operator()(int64_t index) const
    {
        const uint32_t frame =
            static_cast<uint32_t>(index) / (Short ? short_frame_threads : spans);
        const int first =
            Short ? 0 : static_cast<int>(index - frame * spans) * frame_span;
        const int count = lesser(+frame_span, job.floats - first);
        const uint32_t channel = (job.first + frame) / job.per_channel;
        const int shift = job.parts - 1;
        const int64_t start = job.first_start +
                              (job.first + frame - channel * job.per_channel) * job.hop +
                              (first >> shift);

        const item_view samples = job.samples.of(channel);
        const auto parts_of = [&](int64_t sample) {
            return reinterpret_cast<const float*>(
                samples.address(sample, job.parts * int64_t{ sizeof(float) }));
        };
        const float* window = job.window + first;
        float* out = job.frames + int64_t{ frame } * job.floats + first;
        if (samples.holds_together(start, count >> shift)) {
            const float* in = parts_of(start);
            share(index, count,
                  [&](int i) { out[i] = read_only(in + i) * read_only(window + i); });
            return;
        }
        share(index, count, [&](int i) {
            const int64_t sample = padded(start + (i >> shift), samples.end, job.padding);
            const float value = sample >= 0 ? read_only(parts_of(sample) + (i & shift))
                                            : outside(channel, start * job.parts + i);
            out[i] = value * read_only(window + i);
        });
    }
};

struct level_step {
    static constexpr float least_magnitude = 1e-20F;
    static constexpr float db_per_octave = 6.0205999F;

    level_job job;
    uint32_t spans; ///< in half a frame

    GPUDSP_STEP void operator()(int64_t index) const
    {
        const uint32_t half = static_cast<uint32_t>(index) / spans;
        const int middle = job.bins / 2;
        const int first = static_cast<int>(index - half * spans) * frame_span +
                          (half % 2 == 0 ? 0 : middle);
        const int count =
            lesser(+frame_span, (half % 2 == 0 ? middle : job.bins) - first);
        const int64_t row = int64_t{ half / 2 } * job.bins;
        const cfloat* in = job.spectra + row + wrapped(first + job.turn, job.bins);
        float* out = job.levels + row + first;
        const float gain = job.gain;
        const auto fill = [&](auto level) {
            share_out(count, [&](int i) {
                const cfloat x = read_only(in + i);
                out[i] = level({ x.re * gain, x.im * gain });
            });
        };
        if (job.output == stft_output::magnitude)
            fill([](cfloat x) { return magnitude_of(x); });
        else if (job.output == stft_output::power)
            fill([](cfloat x) { return power_of(x); });
        else
            fill([](cfloat x) {
                return db_per_octave *
                       log2_of(greater(magnitude_of(x), +least_magnitude));
            });
    }
};

template <class Backend>
void forward_loops<Backend>::window(stream& queue, const window_job& job)
{
    const auto spans = static_cast<uint32_t>(ceil_div(job.floats, frame_span));
    if (job.floats <= 128 && !queue.owner().is_host())
        Backend::threads(queue, 0, job.count * short_frame_threads,
                         window_step<true>{ job, spans });
    else
        Backend::teams(queue, 0, job.count * spans, window_step<false>{ job, spans });
}

template <class Backend>
void forward_loops<Backend>::levels(stream& queue, const level_job& job)
{
    const auto spans = static_cast<uint32_t>(ceil_div(job.bins, 2 * frame_span));
    Backend::teams(queue, 0, 2 * job.count * spans, level_step{ job, spans });
}

} // namespace gr::gpudsp
