// SPDX-License-Identifier: GPL-3.0-or-later
#include "pulse/detector.h"

#include "compute/backend.h"

#include <algorithm>
#include <utility>

namespace gr::gpudsp {
namespace {

/// How far the decisions can trail the input.
constexpr int64_t lag_frames = least_floor_frames + 2;

/// Below this, ordering a second stream costs more than its overlap saves.
constexpr int64_t least_batch_for_two_streams = 1 << 22;

template <class T>
recent<T> reserve_recent(buffer<T>& store, int64_t least)
{
    const int64_t size = int64_t{ 1 } << ceil_log2(least);
    return { store.reserve(size), size - 1 };
}

double in_db(double power) { return 10 * std::log10(power); }

} // namespace

detector::detector(stream& queue,
                   const detection_rules& rules,
                   sample_format format,
                   int64_t largest_batch,
                   output mode)
    : d_stream(queue),
      d_mode(mode),
      d_largest_batch(largest_batch),
      d_history(queue, sample_bytes(format), 0, 2 * lag_frames * frame_samples)
{
    d_job.samples.format = format;
    d_job.report = d_report.on_device();
    d_job.signs = d_signs.reserve(1);
    queue.zero(d_job.signs, sizeof(preset_signs));
    set_rules(rules);

    // Enough for any batch of ordinary pulses. Denser ones double it a few times.
    const int64_t usual_batch = std::min<int64_t>(largest_batch, 1 << 22);
    d_records.reserve(usual_batch / 256);
    if (mode == output::packed)
        d_packed.reserve(usual_batch / 2 + 1);
}

bool detector::can_switch_to(const detection_rules& rules) const
{
    return rules.follows_floor == d_job.rules.follows_floor &&
           rules.unit == d_job.rules.unit;
}

// What is reserved already stays where it is.
void detector::set_rules(const detection_rules& rules)
{
    d_job.rules = rules;
    const int64_t frames = ceil_div(d_largest_batch, frame_samples) + lag_frames;
    d_job.profiles = reserve_recent(d_profiles, frames + floor_window_frames);
    if (rules.follows_floor && rules.unit == judged::samples)
        d_job.trough_floors =
            reserve_recent(d_trough_floors, frames + floor_window_frames);
    // A pulse, and then a gap, can each last the limit before its record is written.
    d_job.floors =
        reserve_recent(d_floors, frames + 2 * longest_pulse / frame_samples + lag_frames);
    if (rules.unit != judged::samples)
        d_job.summaries = reserve_recent(d_summaries, (frames + 1) * blocks_per_frame);
    reserve_scratch(frames * (frame_samples / tile_samples));
    if (!d_marking && !rules.follows_floor &&
        d_largest_batch >= least_batch_for_two_streams)
        d_marking = d_stream.owner().make_urgent_stream();
}

void detector::restart()
{
    d_job.first_sample += std::exchange(d_job.samples.end, 0);
    d_job.from = {};
    d_job.carry = {};
    d_history.reset(1);
}

void detector::reserve_scratch(int64_t tiles)
{
    const int64_t cells = tiles * (tile_samples / cell_samples);
    const bool one_level =
        !d_job.rules.follows_floor && d_job.rules.off_power == d_job.rules.on_power;
    d_job.marks = d_marks.reserve(tiles * (tile_samples / block_samples));
    d_job.set = d_set.reserve(cells);
    d_job.keep = one_level ? d_job.set : d_keep.reserve(cells);
    d_job.states = d_states.reserve(tiles + 1);
    d_job.counts = d_counts.reserve(tiles + 1);
    // Far more than a scan's few bytes for each hundred entries, so it never has to grow.
    d_scan_scratch.reserve(4 * tiles + (1 << 16));
}

detector_progress detector::reachable() const
{
    const int64_t end = d_job.samples.end;
    if (d_job.last) {
        const int64_t frames = ceil_div(end, frame_samples);
        return { frames, frames, frames, end };
    }
    const int64_t frames = end / frame_samples;
    if (frames < least_floor_frames)
        return {};
    const int64_t floored = frames + 1 - floor_lead_frames(d_job.rules);
    // Cutting a frame takes the levels of the next one.
    const int64_t decided = d_job.rules.follows_floor ? (floored - 1) * frame_samples
                                                      : end - most_guard_samples;
    return { frames, floored, floored, decided };
}

void detector::begin(const void* samples, int64_t count, bool last, uint32_t cut_flags)
{
    d_job.samples = { d_history.extended_by(samples, count), d_job.samples.format };
    d_job.last = last;
    d_job.cut_flags = cut_flags;
    d_job.to = reachable();
    d_searching = d_job.to.decided > d_job.from.decided;
    if (!d_searching)
        return;
    d_job.origin = d_job.from.decided / tile_samples * tile_samples;
    d_job.tiles = ceil_div(d_job.to.decided - d_job.origin, tile_samples);
    with_loops<detector_loops>(d_stream, [&](auto loops) {
        loops.search(d_stream,
                     d_marking && !d_job.rules.follows_floor ? *d_marking : d_stream,
                     d_job, d_scan_scratch);
    });
    d_report.request();
}

detections detector::finish()
{
    detections found;
    if (d_searching) {
        const detector_report& report = d_report.get();
        const pulse_counts& counts = report.counts;
        d_job.records = d_records.reserve(counts.records);
        found = { d_job.records, counts.records, d_job.samples };
        if (d_mode == output::packed) {
            d_job.packed = d_packed.reserve(counts.packed);
            const int64_t first = d_job.packed_before;
            found.samples = { { nullptr, reinterpret_cast<const char*>(d_job.packed),
                                first, first, first + counts.packed },
                              sample_format::cf32 };
        }
        if (counts.records > 0) {
            d_job.clock = upload_clock();
            with_loops<detector_loops>(
                d_stream, [&](auto loops) { loops.emit(d_stream, d_job, counts); });
        }
        absorb(report);
    }
    d_statistics.samples = d_job.first_sample + d_job.samples.end;
    d_statistics.gaps = d_clock.gaps();
    d_statistics.retunes = d_clock.retunes();
    if (!d_job.last)
        keep_unfinished();
    d_clock.forget_before(d_job.last ? d_statistics.samples
                                     : d_job.first_sample + d_history.begin());
    return found;
}

// The stream has just been waited for, so the last upload is over.
clock_spans detector::upload_clock()
{
    const auto& spans = d_clock.spans();
    const auto count = static_cast<int64_t>(spans.size());
    if (count == 1)
        return { spans.front(), nullptr, 0 };
    std::copy(spans.begin() + 1, spans.end(), d_spans_on_host.reserve(count));
    d_stream.upload(d_spans.reserve(count), d_spans_on_host.data(),
                    (count - 1) * sizeof(clock_span));
    return { spans.front(), d_spans.data(), count - 1 };
}

void detector::absorb(const detector_report& report)
{
    d_job.from = d_job.to;
    d_job.carry = report.carry;
    d_job.packed_before += report.counts.packed;

    d_statistics.pulses += report.counts.records;
    d_statistics.too_short += report.counts.too_short;
    d_statistics.too_long += report.counts.too_long;
    d_statistics.spikes += report.signs.spikes;
    d_statistics.filled_gaps += report.signs.filled_gaps;
    d_statistics.dense_trains += report.signs.dense_trains;
    d_statistics.weak_stretches += report.signs.weak_stretches;
    d_statistics.floor_dbfs = in_db(report.floor.power);
    const double base =
        d_job.rules.follows_floor ? report.floor.power * report.floor.margin : 1;
    d_statistics.threshold_dbfs = in_db(d_job.rules.on_power * base);
    d_statistics.strongest_dbfs =
        std::fmax(d_statistics.strongest_dbfs, in_db(report.carry.runs.peak));
}

void detector::keep_unfinished()
{
    int64_t first = std::min(d_job.from.decided, d_job.from.profiled * frame_samples);
    if (d_job.carry.runs.start != nowhere)
        first = std::min(first, d_job.carry.runs.start);
    // From a block's start, so that kept samples stay aligned for wide loads.
    first = (first - most_guard_samples) / block_samples * block_samples;
    d_history.keep(d_job.samples, first);
}

} // namespace gr::gpudsp
