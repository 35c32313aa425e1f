// SPDX-License-Identifier: GPL-3.0-or-later
#include "spectral/mask.h"

#include "compute/backend.h"

#include <fmt/format.h>

#include <algorithm>

namespace gr::gpudsp {
namespace {

const mask_options& checked(const mask_options& settings, int bins)
{
    constexpr int64_t most_cells = 1 << 26;
    const auto& kernel = validated(settings).kernel;
    if (kernel.harmonic % 2 == 0 || kernel.percussive % 2 == 0)
        throw parameter_error(fmt::format(
            "kernel is {}, but an even length has no middle value; give odd ones",
            text::show(kernel)));
    if (kernel.harmonic * bins > most_cells)
        throw parameter_error(
            fmt::format("kernel is {} frames of {} bins, over the limit of 2^26 values; "
                        "give a shorter one or a smaller fft_size",
                        kernel.harmonic, bins));
    return settings;
}

} // namespace

mask_rule::mask_rule(const mask_options& settings)
    : power(static_cast<float>(settings.power)),
      harmonic_margin(static_cast<float>(settings.margin.harmonic)),
      percussive_margin(static_cast<float>(settings.margin.percussive))
{
    if (validated(settings).margin.harmonic * settings.margin.percussive < 1 - 1e-9)
        throw parameter_error(fmt::format("margin is {}, so the parts would overlap; "
                                          "give 1 or more, or two whose product is",
                                          text::show(settings.margin)));
}

mask_stage::mask_stage(stream& queue,
                       const frame_fft& frames,
                       const mask_options& settings)
    : d_stream(queue),
      d_frames(frames),
      d_rule(checked(settings, frames.bins())),
      d_history(queue, frames.bins() * sizeof(cfloat)),
      d_along_time(queue, settings.kernel.harmonic),
      d_along_frequency(queue, settings.kernel.percussive)
{
}

void mask_stage::reset(int64_t channels)
{
    d_channels = channels;
    d_history.reset(channels);
    d_next_frame = 0;
    d_closing_frame.reset();
    d_finished = false;
}

// A row costs whole tiles, and the frequency median's own length on top.
int64_t mask_stage::round_frames() const
{
    const int64_t row =
        round_up(d_frames.bins(), lane_count) +
        (d_along_frequency.length() > d_frames.bins() ? d_along_frequency.length() : 0);
    const int64_t usual = batch_frames(d_stream.owner(), row) / d_channels;
    return round_up(std::max<int64_t>(usual, 1),
                    std::max(d_along_time.group(), lane_count));
}

stage_pace mask_stage::pace() const
{
    return { 1, 1, round_frames() * d_channels, d_along_time.length() + lane_count };
}

int64_t mask_stage::usual_frames(int64_t frames) const
{
    return frames > 1 && d_closing_frame == frames - 1 ? frames - 1 : frames;
}

int64_t mask_stage::output_count(int64_t count, bool last) const
{
    const int64_t frames = d_history.end() + count;
    const int64_t ready =
        last ? frames : usual_frames(frames) - d_along_time.length() / 2;
    return std::max<int64_t>(ready - d_next_frame, 0);
}

void mask_stage::push(const void* items,
                      int64_t count,
                      bool last,
                      const stage_outputs& to)
{
    const int64_t total = output_count(count, last);
    mask_job job{};
    job.spectra = d_history.extended_by(items, count);
    job.channels = static_cast<int>(d_channels);
    job.bins = d_frames.bins();
    job.out_stride = total * job.bins;
    job.bin_tiles = static_cast<int>(ceil_div(job.bins, lane_count));
    job.wraps = !d_frames.real;
    job.gives_masks = d_gives_masks;
    job.rule = d_rule;

    const int64_t end = d_next_frame + total;
    mask_job usual = job;
    usual.spectra.end = usual_frames(job.spectra.end);
    mask_frames(usual, d_next_frame, std::min(end, usual.spectra.end), to);
    mask_frames(job, std::max(d_next_frame, usual.spectra.end), end, to);

    d_next_frame = end;
    d_finished = last;
    d_history.keep(job.spectra,
                   last ? job.spectra.end : d_next_frame - d_along_time.length() / 2);
}

void mask_stage::mask_frames(mask_job job,
                             int64_t first,
                             int64_t end,
                             const stage_outputs& to)
{
    const int64_t total = end - first;
    if (total <= 0)
        return;
    // Even rounds, so that a few frames over do not cost a round of their own.
    const int64_t rounds = ceil_div(total, round_frames() * 5 / 4);
    const int64_t round = round_up(ceil_div(total, std::max<int64_t>(rounds, 1)),
                                   std::max(d_along_time.group(), lane_count));
    for (job.first = first; job.first < end; job.first += round) {
        const int64_t done = job.first - d_next_frame;
        job.count = static_cast<int>(std::min(round, end - job.first));
        job.frame_tiles = static_cast<int>(ceil_div(job.count, lane_count));
        job.along_time = d_along_time.prepare(d_channels * job.bin_tiles, job.count);
        job.along_frequency =
            d_along_frequency.prepare(d_channels * job.frame_tiles, job.bins);
        const auto point = [&](auto*& out, void* start) {
            using pointer = std::remove_reference_t<decltype(out)>;
            out = start == nullptr ? nullptr
                                   : static_cast<pointer>(start) + done * job.bins;
        };
        for (int part = 0; part < mask_output::parts; ++part)
            point(job.parts[part], to[part]);
        point(job.medians[0], to[mask_output::time_median]);
        point(job.medians[1], to[mask_output::frequency_median]);
        with_loops<mask_loops>(d_stream, [&](auto loops) {
            loops.spread_magnitudes(d_stream, job);
            d_along_frequency.find_long_ones();
            d_along_time.find_long_ones();
            loops.apply(d_stream, job);
        });
    }
}

} // namespace gr::gpudsp
