// SPDX-License-Identifier: GPL-3.0-or-later
#include "spectral/separation.h"

namespace gr::gpudsp {

separation_stage::separation_stage(stream& queue,
                                   const framing& frames,
                                   const mask_options& settings)
    : d_stream(queue),
      d_framing(frames),
      d_inverse(queue, frames),
      d_mask(queue, frames.fft(), settings),
      d_forward(queue, frames),
      d_parts{ buffer<cfloat>(queue), buffer<cfloat>(queue), buffer<cfloat>(queue) }
{
}

void separation_stage::reset(int64_t channels)
{
    d_channels = channels;
    d_forward.reset(channels);
    d_mask.reset(channels);
    d_inverse.reset(channels);
}

stage_pace separation_stage::pace() const
{
    const stage_pace frames = d_mask.pace();
    const stage_pace samples = d_forward.pace();
    return { 1, 1, frames.batch * samples.taken,
             frames.overhead * samples.taken + samples.overhead };
}

separation_stage::counts separation_stage::counts_for(int64_t count, bool last) const
{
    const int64_t frames = d_forward.output_count(count, last);
    const bool all_framed = last && d_forward.would_finish(count);
    return { frames, d_mask.output_count(frames, all_framed), all_framed };
}

int64_t separation_stage::output_count(int64_t count, bool last) const
{
    const counts next = counts_for(count, last);
    return d_inverse.output_count(next.masked, next.all_framed,
                                  d_forward.length() + count);
}

void separation_stage::push(const void* items,
                            int64_t count,
                            bool last,
                            const stage_outputs& to)
{
    const counts next = counts_for(count, last);
    const int64_t bins = d_framing.bins();
    cfloat* spectra = d_spectra.reserve(d_channels * next.frames * bins);
    stage_outputs parts{};
    for (int part = 0; part < mask_output::parts; ++part)
        if (to[part] != nullptr)
            parts[part] = d_parts[part].reserve(d_inverse.room_for(next.masked) * bins);
    d_forward.push(items, count, last, { spectra });
    if (next.all_framed && d_framing.has_closing_frame(d_forward.length()))
        d_mask.set_closing_frame(d_framing.frames_in(d_forward.length()) - 1);
    d_mask.push(spectra, next.frames, next.all_framed, parts);
    d_inverse.set_length(d_forward.length());
    d_inverse.push_spent(parts, next.masked, next.all_framed, to);
}

} // namespace gr::gpudsp
