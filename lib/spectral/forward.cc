// SPDX-License-Identifier: GPL-3.0-or-later
#include "spectral/forward.h"

#include "compute/backend.h"

#include <algorithm>

namespace gr::gpudsp {
namespace {

float gain_of(const framing& frames, const level_options& level)
{
    if (!level.normalize)
        return 1;
    if (level.output == stft_output::spectrum)
        throw parameter_error(
            "normalize is for display; set output to magnitude, power or db");
    if (frames.window->sum == 0)
        throw parameter_error("normalize needs a window whose sum is not zero");
    // Half of a real tone is at the negative frequency.
    return static_cast<float>((frames.real ? 2 : 1) / frames.window->sum);
}

} // namespace

forward_stage::forward_stage(stream& queue,
                             const framing& frames,
                             const level_options& level)
    : d_stream(queue),
      d_framing(frames),
      d_output(level.output),
      d_gain(gain_of(frames, level)),
      d_history(queue, frames.sample_bytes()),
      d_before(queue, frames.size / 2, frames.parts(), continuation::side::start),
      d_after(queue, frames.size / 2, frames.parts(), continuation::side::end)
{
}

void forward_stage::reset(int64_t channels)
{
    d_channels = channels;
    d_history.reset(channels);
    d_before.forget();
    d_after.forget();
    d_next_frame = 0;
    d_finished = false;
}

stage_pace forward_stage::pace() const
{
    constexpr int64_t most_samples = 1 << 25;
    const int64_t hop = d_framing.hop;
    return { hop, 1,
             std::min(batch_frames(d_stream.owner(), d_framing.bins()) * hop,
                      most_samples),
             2 * hop };
}

// A frame waits until the next is sure to exist, so that the last one is known as such.
int64_t forward_stage::frames_ready(int64_t length, bool last) const
{
    if (last)
        return d_framing.frames_in(length);
    const int64_t reflected = d_framing.padding == edge_mode::reflect ? 1 : 0;
    const int64_t ahead =
        std::max(d_framing.size - d_framing.lead() + reflected, d_framing.hop);
    if (continues() && length < continuation::reach)
        return 0;
    return length < ahead ? 0 : 1 + (length - ahead) / d_framing.hop;
}

// With a short hop the padding alone makes many batches of frames.
int64_t forward_stage::output_count(int64_t count, bool last) const
{
    const int64_t most = (pace().batch / d_channels + count) / d_framing.hop + 3;
    return std::min(frames_ready(length() + count, last) - d_next_frame, most);
}

bool forward_stage::would_finish(int64_t count) const
{
    return d_next_frame + output_count(count, true) ==
           d_framing.frames_in(length() + count);
}

void forward_stage::push(const void* items,
                         int64_t count,
                         bool last,
                         const stage_outputs& to)
{
    const int64_t per_channel = output_count(count, last);
    d_finished = last && would_finish(count);
    const int64_t total = per_channel * d_channels;
    const frame_fft fft = d_framing.fft();
    const int64_t batch = d_stream.owner().frame_batch(fft);

    window_job job{};
    job.samples = d_history.extended_by(items, count);
    if (continues() && per_channel > 0)
        d_before.make(job.samples, d_channels);
    if (continues() && last)
        d_after.make(job.samples, d_channels);
    job.before = d_before.samples();
    job.after = d_after.samples();
    job.window = d_framing.window->analysis.on(d_stream);
    job.frames = d_frames.reserve(batch * fft.floats());
    job.first_start = d_next_frame * d_framing.hop - d_framing.lead();
    job.hop = d_framing.hop;
    job.per_channel = per_channel;
    job.floats = fft.floats();
    job.parts = d_framing.parts();
    job.padding = d_framing.padding;

    for (int64_t first = 0; first < total; first += batch) {
        job.first = first;
        job.count = static_cast<int>(std::min(batch, total - first));
        with_loops<forward_loops>(d_stream,
                                  [&](auto loops) { loops.window(d_stream, job); });
        transform(job.count,
                  static_cast<char*>(to[0]) + first * d_framing.frame_bytes(d_output));
    }

    d_next_frame += per_channel;
    d_history.keep(job.samples, d_finished ? job.samples.end : first_needed());
}

void forward_stage::transform(int count, void* out)
{
    const frame_fft fft = d_framing.fft();
    const int64_t batch = d_stream.owner().frame_batch(fft);
    // The caller has no room for the rest of a batch.
    const bool direct = d_output == stft_output::spectrum && count == batch;
    auto* spectra =
        direct ? static_cast<cfloat*>(out) : d_spectra.reserve(batch * fft.bins());
    d_stream.transform(fft, d_frames.data(), spectra, count);
    if (d_output != stft_output::spectrum) {
        const level_job job{ spectra,    static_cast<float*>(out),    count,
                             fft.bins(), fft.real ? 0 : fft.size / 2, d_gain,
                             d_output };
        with_loops<forward_loops>(d_stream,
                                  [&](auto loops) { loops.levels(d_stream, job); });
    } else if (!direct) {
        d_stream.copy(out, spectra, count * d_framing.spectrum_bytes());
    }
}

// The padding of the last frames is made from samples before their own start.
int64_t forward_stage::first_needed() const
{
    const int64_t next_start = d_next_frame * d_framing.hop - d_framing.lead();
    if (d_framing.padding == edge_mode::constant)
        return next_start;
    return next_start - 2 * d_framing.hop - continuation::reach;
}

} // namespace gr::gpudsp
