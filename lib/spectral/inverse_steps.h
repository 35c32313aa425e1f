// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/tile.h"
#include "spectral/inverse.h"

namespace gr::gpudsp {

struct gather_step {
    static constexpr int span = 512;

    gather_job job;
    uint32_t spans;

    GPUDSP_STEP void operator()(int64_t index) const
    {
        const uint32_t frame = static_cast<uint32_t>(index) / spans;
        const uint32_t channel = frame / job.count;
        const int first = static_cast<int>(index - frame * spans) * span;
        const cfloat* from =
            job.from + (channel * job.stride + (frame - channel * job.count)) * job.bins;
        cfloat* to = job.to + int64_t{ frame } * job.bins;
        // cuFFT's result is undefined unless a real signal's outermost bins are real.
        const int lowest_complex = job.real ? 1 : 0;
        const int highest_complex = job.real ? job.bins - 2 : job.bins;
        share_out(lesser(+span, job.bins - first), [&](int i) {
            const int bin = first + i;
            const cfloat x = read_only(from + bin);
            write(to + bin,
                  { x.re, bin >= lowest_complex && bin <= highest_complex ? x.im : 0 });
        });
    }
};

/// Each place takes its frames in order, so neither threads nor calls change the bits.
/// `Short` frames are found by each place, since few of a team's places share one.
template <class Sum, bool Short = false>
struct overlap_step {
    static constexpr int rows = 8;
    static constexpr int span = rows * lane_count;
    using sums = lanes<Sum>[rows];

    overlap_job job;
    uint32_t spans;

    /// Calls `action` with each place of the team from `from` to `to`, and its sum's
    /// index.
    template <class Action>
    static GPUDSP_STEP void each_place(int first, int from, int to, Action action)
    {
        if (first >= from && first + span <= to) {
            GPUDSP_UNROLL
            for (int row = 0; row < rows; ++row)
                lanes_apart([&](int lane) {
                    action(first + row * lane_count + lane, row, lane);
                });
        } else if (first < to && first + span > from) {
            GPUDSP_UNROLL
            for (int row = 0; row < rows; ++row) {
                const int start = first + row * lane_count;
                lanes_from_to(from - start, to - start,
                              [&](int lane) { action(start + lane, row, lane); });
            }
        }
    }

    /// Calls `action` with each frame from `earliest` on that covers one of the places.
    template <class Action>
    GPUDSP_STEP void each_frame(int first, int last, int earliest, Action action) const
    {
        const int passed = first - job.floats - earliest * job.hop;
        const int end = lesser(job.count, last / job.hop + 1);
        for (int frame = earliest + (passed < 0 ? 0 : passed / job.hop + 1); frame < end;
             ++frame)
            action(frame);
    }

    template <class Term>
    GPUDSP_STEP void add_frames(sums& totals, int first, int earliest, Term term) const
    {
        if constexpr (Short)
            each_place(first, first, first + span, [&](int place, int row, int lane) {
                each_frame(place, place, earliest, [&](int frame) {
                    totals[row][lane] += term(frame, place - frame * job.hop);
                });
            });
        else
            each_frame(first, first + span - 1, earliest, [&](int frame) {
                each_place(first - frame * job.hop, 0, job.floats,
                           [&](int tap, int row, int lane) {
                               totals[row][lane] += term(frame, tap);
                           });
            });
    }

    GPUDSP_STEP void make_up_for_missing_frames(sums& totals, int first) const
    {
        sums covered{};
        const int earliest = -lesser(job.earlier, job.floats / job.hop + 1);
        add_frames(covered, first, earliest,
                   [&](int, int tap) { return read_only(job.shares + tap); });
        each_place(first, 0, job.open_from, [&](int place, int row, int lane) {
            const bool whole = place >= job.covered_from && place < job.covered_to;
            totals[row][lane] /=
                whole || covered[row][lane] < FLT_MIN ? 1 : covered[row][lane];
        });
    }

    GPUDSP_STEP void operator()(int64_t index) const
    {
        const uint32_t channel = static_cast<uint32_t>(index) / spans;
        const int first = static_cast<int>(index - channel * spans) * span;
        const int open = job.floats - job.hop;
        const int64_t own_sums = int64_t{ channel } * open;

        sums totals{};
        if (job.sums_before != nullptr)
            each_place(first, 0, open, [&](int place, int row, int lane) {
                totals[row][lane] =
                    static_cast<Sum>(read_only(job.sums_before + own_sums + place));
            });
        const float* frames = job.frames + int64_t{ channel } * job.count * job.floats;
        add_frames(totals, first, 0, [&](int frame, int tap) {
            return read_only(frames + frame * job.floats + tap) *
                   read_only(job.weights + tap);
        });
        if (first < job.covered_from || first + span > job.covered_to)
            make_up_for_missing_frames(totals, first);

        float* out = job.out + channel * job.out_stride;
        each_place(
            first, job.shown_from, job.shown_to, [&](int place, int row, int lane) {
                out[place - job.shown_from] = static_cast<float>(totals[row][lane]);
            });
        each_place(first, job.open_from, job.end, [&](int place, int row, int lane) {
            job.sums_after[own_sums + (place - job.open_from)] = totals[row][lane];
        });
    }
};

template <class Backend>
void inverse_loops<Backend>::gather(stream& queue, const gather_job& job)
{
    const auto spans = static_cast<uint32_t>(ceil_div(job.bins, gather_step::span));
    Backend::teams(queue, 0, int64_t{ job.channels } * job.count * spans,
                   gather_step{ job, spans });
}

template <class Backend>
void inverse_loops<Backend>::overlap(stream& queue, const overlap_job& job)
{
    constexpr int most_terms_for_floats = 64;
    const auto spans =
        static_cast<uint32_t>(ceil_div(job.end, overlap_step<float>::span));
    const int64_t teams = int64_t{ job.channels } * spans;
    if (job.floats <= most_terms_for_floats && !queue.owner().is_host())
        Backend::teams(queue, 0, teams, overlap_step<float, true>{ job, spans });
    else if (job.floats <= most_terms_for_floats * job.hop)
        Backend::teams(queue, 0, teams, overlap_step<float>{ job, spans });
    else
        Backend::teams(queue, 0, teams, overlap_step<double>{ job, spans });
}

} // namespace gr::gpudsp
