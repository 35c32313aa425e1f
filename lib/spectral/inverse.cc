// SPDX-License-Identifier: GPL-3.0-or-later
#include "spectral/inverse.h"

#include "compute/backend.h"

#include <algorithm>
#include <utility>

namespace gr::gpudsp {

inverse_stage::inverse_stage(stream& queue, const framing& frames)
    : d_stream(queue), d_framing(frames)
{
    frames.require_invertible();
}

void inverse_stage::reset(int64_t channels)
{
    d_channels = channels;
    d_next_frame = d_next_sample = 0;
    d_finished = false;
    for (auto& sums : d_sums)
        sums.valid = false;
}

stage_pace inverse_stage::pace() const
{
    return { 1, d_framing.hop, batch_frames(d_stream.owner(), d_framing.bins()), 1 };
}

int64_t inverse_stage::output_count(int64_t count, bool last) const
{
    return output_count(count, last, d_length);
}

int64_t
inverse_stage::output_count(int64_t count, bool last, std::optional<int64_t> length) const
{
    const int64_t frames = d_next_frame + count;
    const int64_t complete = frames * d_framing.hop - d_framing.lead();
    const int64_t usual_length =
        frames == 0 ? 0 : complete - d_framing.hop + d_framing.size - d_framing.lead();
    const int64_t end = length.value_or(usual_length);
    return std::max<int64_t>(
        (last ? end : std::min(complete, length.value_or(complete))) - d_next_sample, 0);
}

int64_t inverse_stage::room_for(int64_t count) const
{
    return round_up(count * d_channels, d_stream.owner().frame_batch(d_framing.fft()));
}

void inverse_stage::push(const void* items,
                         int64_t count,
                         bool last,
                         const stage_outputs& to)
{
    invert({ const_cast<void*>(items) }, false, count, last, to);
}

void inverse_stage::push_spent(const stage_outputs& inputs,
                               int64_t count,
                               bool last,
                               const stage_outputs& to)
{
    invert(inputs, true, count, last, to);
}

const float*
inverse_stage::transform(cfloat* spectra, bool spendable, int64_t stride, int64_t count)
{
    const frame_fft fft = d_framing.fft(true);
    const int64_t room = room_for(std::max<int64_t>(count, 1));
    if (!spendable || (d_channels > 1 && count < stride)) {
        const gather_job job{ spectra,
                              d_spectra.reserve(room * fft.bins()),
                              stride,
                              static_cast<int>(d_channels),
                              static_cast<int>(count),
                              fft.bins(),
                              fft.real };
        with_loops<inverse_loops>(d_stream,
                                  [&](auto loops) { loops.gather(d_stream, job); });
        spectra = job.to;
    }
    float* frames = d_frames.reserve(room * fft.floats());
    d_stream.transform(fft, spectra, frames, count * d_channels);
    return frames;
}

void inverse_stage::invert(const stage_outputs& inputs,
                           bool spendable,
                           int64_t count,
                           bool last,
                           const stage_outputs& to)
{
    const int64_t first_sample = d_next_sample;
    const int64_t end_sample = first_sample + output_count(count, last);
    const int64_t round =
        std::max<int64_t>(d_stream.owner().frame_batch(d_framing.fft()) / d_channels, 1);
    const int parts = d_framing.parts();

    overlap_job job{};
    job.weights = d_framing.window->weights.on(d_stream);
    job.shares = d_framing.window->shares.on(d_stream);
    job.out_stride = (end_sample - first_sample) * parts;
    job.channels = static_cast<int>(d_channels);
    job.floats = d_framing.fft().floats();
    job.hop = static_cast<int>(d_framing.hop) * parts;
    const int open = job.floats - job.hop;

    for (int64_t done = 0; done < count || (last && !d_finished); done += job.count) {
        job.count = static_cast<int>(std::min(round, count - done));
        d_finished = last && done + job.count == count;
        job.earlier = static_cast<int>(std::min<int64_t>(d_next_frame, d_framing.size));
        job.end = job.count * job.hop + open;
        job.open_from = d_finished ? job.end : job.count * job.hop;
        job.covered_from =
            static_cast<int>(std::max<int64_t>(open - d_next_frame * job.hop, 0));
        job.covered_to = d_finished ? job.count * job.hop : job.end;
        const int64_t origin = d_next_frame * d_framing.hop - d_framing.lead();
        const auto place_of = [&](int64_t sample) {
            return static_cast<int>(
                std::clamp<int64_t>((sample - origin) * parts, 0, job.open_from));
        };
        job.shown_from = place_of(d_next_sample);
        job.shown_to = place_of(end_sample);

        for (std::size_t index = 0; index < to.size(); ++index) {
            if (index == d_sums.size())
                d_sums.emplace_back(d_stream);
            open_sums& sums = d_sums[index];
            const bool had_sums = std::exchange(sums.valid, to[index] != nullptr);
            if (to[index] == nullptr)
                continue;
            job.frames =
                transform(static_cast<cfloat*>(inputs[index]) + done * d_framing.bins(),
                          spendable, count, job.count);
            job.sums_before = had_sums ? sums.stores[sums.current].data() : nullptr;
            sums.current = 1 - sums.current;
            job.sums_after = d_finished
                                 ? nullptr
                                 : sums.stores[sums.current].reserve(d_channels * open);
            job.out =
                static_cast<float*>(to[index]) + (d_next_sample - first_sample) * parts;
            with_loops<inverse_loops>(d_stream,
                                      [&](auto loops) { loops.overlap(d_stream, job); });
        }
        d_next_frame += job.count;
        d_next_sample += (job.shown_to - job.shown_from) / parts;
    }

    // A length can reach past the last frame.
    for (void* out : to)
        for (int64_t channel = 0;
             out != nullptr && d_next_sample < end_sample && channel < d_channels;
             ++channel)
            d_stream.zero(static_cast<float*>(out) + channel * job.out_stride +
                              (d_next_sample - first_sample) * parts,
                          (end_sample - d_next_sample) * d_framing.sample_bytes());
    d_next_sample = end_sample;
}

} // namespace gr::gpudsp
