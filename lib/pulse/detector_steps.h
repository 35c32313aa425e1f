// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The detector's steps and their order, for either back end.

#include "pulse/floor_math.h"
#include "pulse/runs_math.h"
#include "pulse/segments_math.h"

namespace gr::gpudsp {

template <class Reader>
struct profile_step {
    detector_job job;
    Reader reader;

    GPUDSP_STEP void operator()(int64_t frame) const
    {
        const moments profile = floor_frame(job.rules, frame) == frame
                                    ? profile_frame(job, reader, frame)
                                    : no_samples();
        once([&] { job.profiles[frame] = profile; });
    }
};

template <class Reader>
struct trough_step {
    detector_job job;
    Reader reader;

    GPUDSP_STEP void operator()(int64_t frame) const
    {
        const noise_floor floor =
            trough_floor_of(job, reader, frame, job.profiles[frame]);
        once([&] { job.trough_floors[frame] = floor; });
    }
};

/// A train that fills every probe passes for noise. Few frames need a look to tell.
template <class Reader>
struct dense_train_step {
    static constexpr int64_t frames_apart = 64;

    detector_job job;
    Reader reader;

    GPUDSP_STEP void operator()(int64_t index) const
    {
        const moments quiet = job.profiles[index * frames_apart];
        if (lies_beneath(trough_floor_of(job, reader, index * frames_apart, quiet).power,
                         quiet, 8))
            count_sign(job.signs->dense_trains, 1);
    }
};

struct floor_step {
    detector_job job;

    GPUDSP_STEP void operator()(int64_t frame) const
    {
        if (floor_frame(job.rules, frame) != frame)
            return;
        const noise_floor floor = floor_of_frame(job, frame);
        once([&] { job.floors[frame] = floor; });
    }
};

template <bool FollowsFloor, class Reader>
struct mark_step {
    detector_job job;
    Reader reader;

    GPUDSP_STEP void operator()(int64_t block) const
    {
        mark_samples<FollowsFloor>(job, reader, block);
    }
};

template <class Cells, class Reader>
struct summarise_step {
    detector_job job;
    Reader reader;

    GPUDSP_STEP void operator()(int64_t block) const
    {
        summarise_block<Cells>(job, reader, block);
    }
};

template <class Cells, class Reader>
struct cut_step {
    detector_job job;
    Reader reader;

    GPUDSP_STEP void operator()(int64_t frame) const
    {
        cut_frame<Cells>(job, reader, frame);
    }
};

// The next two also fill the entry after the last tile, which the scans turn into totals.
struct walk_step {
    detector_job job;

    GPUDSP_STEP void operator()(int64_t tile) const
    {
        job.states[tile] = tile < job.tiles
                               ? walk_tile(job, tile, {}, [](int64_t, int64_t) {})
                               : run_state{};
    }
};

struct count_step {
    detector_job job;

    GPUDSP_STEP void operator()(int64_t tile) const
    {
        pulse_collector<false> collector{ job, {} };
        if (tile < job.tiles)
            collector.collect_tile(tile);
        job.counts[tile] = collector.counts;
    }
};

struct report_step {
    detector_job job;

    GPUDSP_STEP void operator()(int64_t) const
    {
        pulse_collector<false> collector{ job, job.counts[job.tiles] };
        const detector_carry carry = collector.collect_rest();
        *job.report = { carry, collector.counts,
                        job.to.floored > 0
                            ? job.floors[floor_frame(job.rules, job.to.floored - 1)]
                            : noise_floor{ {}, NAN, 1 },
                        *job.signs };
        *job.signs = {};
    }
};

struct record_step {
    detector_job job;

    GPUDSP_STEP void operator()(int64_t tile) const
    {
        pulse_collector<true> collector{ job, job.counts[tile] };
        if (tile == job.tiles)
            collector.collect_rest();
        else
            collector.collect_tile(tile);
    }
};

/// Each team fills an equal span of the packed stream, however long the pulses are.
template <class Reader>
struct pack_step {
    static constexpr int64_t span = 1024;

    detector_job job;
    Reader reader;
    pulse_counts counts;

    GPUDSP_STEP void operator()(int64_t index) const
    {
        int64_t position = job.packed_before + index * span;
        const int64_t end = lesser(position + span, job.packed_before + counts.packed);
        int found = 0;
        for (int beyond = counts.records; beyond - found > 1;) {
            const int middle = found + (beyond - found) / 2;
            (job.records[middle].offset <= position ? found : beyond) = middle;
        }
        for (; position < end; ++found) {
            const pulse_record& record = job.records[found];
            const int64_t count = lesser(end, record.offset + record.length) - position;
            reader.read_together(record.start_sample - job.first_sample - record.lead +
                                     position - record.offset,
                                 count, job.packed + (position - job.packed_before));
            position += count;
        }
    }
};

template <class Backend, bool FollowsFloor, class Reader>
void mark_each_sample(stream& queue, const detector_job& job, const Reader& reader)
{
    Backend::teams(queue, job.from.decided / block_samples,
                   ceil_div(job.to.decided, block_samples),
                   mark_step<FollowsFloor, Reader>{ job, reader });
}

template <class Backend, class Cells, class Reader>
void mark_segments(stream& queue, const detector_job& job, const Reader& reader)
{
    Backend::teams(queue, job.from.summarised * blocks_per_frame,
                   lesser(job.to.summarised * blocks_per_frame,
                          ceil_div(job.samples.end, block_samples)),
                   summarise_step<Cells, Reader>{ job, reader });
    Backend::teams(queue, job.from.decided / frame_samples,
                   ceil_div(job.to.decided, frame_samples),
                   cut_step<Cells, Reader>{ job, reader });
}

template <class Backend>
void detector_loops<Backend>::search(stream& queue,
                                     stream& marking,
                                     const detector_job& job,
                                     buffer<char>& scratch)
{
    const detector_progress& from = job.from;
    const detector_progress& to = job.to;
    marking.follow(queue);
    Backend::with(job.samples, [&](auto reader) {
        using reader_type = decltype(reader);
        // First, so that on the CPU the scattered probes find their samples in cache.
        if (!job.rules.follows_floor)
            mark_each_sample<Backend, false>(marking, job, reader);
        Backend::teams(queue, from.profiled, to.profiled,
                       profile_step<reader_type>{ job, reader });
        if (job.rules.follows_floor && job.rules.unit == judged::samples)
            Backend::teams(queue, from.profiled, to.profiled,
                           trough_step<reader_type>{ job, reader });
        using step = dense_train_step<reader_type>;
        if (job.rules.unit == judged::cells)
            Backend::teams(queue, ceil_div(from.profiled, step::frames_apart),
                           ceil_div(to.profiled, step::frames_apart),
                           step{ job, reader });
        Backend::teams(queue, from.floored, to.floored, floor_step{ job });
        if (job.rules.unit == judged::cells)
            mark_segments<Backend, block_cells<reader_type>>(queue, job, reader);
        else if (job.rules.unit == judged::windows)
            mark_segments<Backend, block_windows<reader_type>>(queue, job, reader);
        else if (job.rules.follows_floor)
            mark_each_sample<Backend, true>(queue, job, reader);
    });

    const int64_t entries = job.tiles + 1;
    Backend::threads(marking, 0, entries, walk_step{ job });
    Backend::scan(marking, job.states, entries, job.carry.runs, join_runs{ job.rules },
                  scratch);
    Backend::threads(marking, 0, entries, count_step{ job });
    Backend::scan(marking, job.counts, entries, pulse_counts{}, add_counts{}, scratch);
    queue.follow(marking);
    Backend::threads(queue, 0, 1, report_step{ job });
}

template <class Backend>
void detector_loops<Backend>::emit(stream& queue,
                                   const detector_job& job,
                                   const pulse_counts& counts)
{
    Backend::threads(queue, 0, job.tiles + 1, record_step{ job });
    if (job.packed == nullptr)
        return;
    Backend::with(job.samples, [&](auto reader) {
        using step = pack_step<decltype(reader)>;
        Backend::teams(queue, 0, ceil_div(counts.packed, step::span),
                       step{ job, reader, counts });
    });
}

} // namespace gr::gpudsp
