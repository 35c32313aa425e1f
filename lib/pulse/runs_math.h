// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// From marked samples to pulses. Each tile is walked once from nothing; a scan joins the
// results; then each tile is walked again from its true state, to count and to emit.

#include "pulse/detector_job.h"

namespace gr::gpudsp {

/// A fixed threshold ends a pulse where it falls below the off level. One that follows
/// the floor ends it at half amplitude, where it also began.
GPUDSP_HD int64_t pulse_end(const detection_rules& rules,
                            const run_state& state,
                            int64_t now)
{
    if (rules.follows_floor)
        return state.set_end;
    return state.fall == nowhere ? now : state.fall;
}

/// Whether a set sample at `now` would start a new pulse.
GPUDSP_HD bool is_over(const detection_rules& rules, const run_state& state, int64_t now)
{
    const int64_t gap = now - pulse_end(rules, state, now);
    return (state.fall != nowhere && gap >= rules.min_gap) || gap >= longest_pulse;
}

GPUDSP_HD void note_break(run_state& state, int64_t position)
{
    if (state.fall == nowhere)
        state.fall = position;
}

/// The state after two stretches, the second of which was walked from nothing.
struct join_runs {
    detection_rules rules;

    GPUDSP_HD run_state operator()(run_state a, run_state b) const
    {
        a.peak = b.peak = greater(a.peak, b.peak);
        if (b.start == nowhere) {
            note_break(a, b.fall);
            return a;
        }
        note_break(a, b.first_break);
        if (a.start == nowhere) {
            b.first_break = a.fall;
            return b;
        }
        if (b.start == b.first_set && !is_over(rules, a, b.first_set))
            b.start = a.start;
        b.first_set = a.first_set;
        b.first_break = a.first_break;
        return b;
    }
};

struct add_counts {
    GPUDSP_HD pulse_counts operator()(pulse_counts a, pulse_counts b) const
    {
        return { a.packed + b.packed, a.records + b.records, a.too_short + b.too_short,
                 a.too_long + b.too_long };
    }
};

GPUDSP_STEP uint64_t bits_below(int count)
{
    if (count <= 0)
        return 0;
    return count >= 64 ? ~uint64_t{ 0 } : (uint64_t{ 1 } << count) - 1;
}

template <class Close>
GPUDSP_STEP void walk_word(const detection_rules& rules,
                           int64_t first,
                           uint64_t set,
                           uint64_t breaks,
                           run_state& state,
                           Close& close)
{
    while (set != 0) {
        const int rise = lowest_bit(set);
        if (const uint64_t earlier = breaks & bits_below(rise); earlier != 0)
            note_break(state, first + lowest_bit(earlier));
        const int64_t now = first + rise;
        if (state.start == nowhere) {
            state.first_set = state.start = now;
            state.first_break = state.fall;
        } else if (is_over(rules, state, now)) {
            close(state.start, pulse_end(rules, state, now));
            state.start = now;
        }
        const uint64_t after = ~set & ~bits_below(rise);
        const int end = after == 0 ? 64 : lowest_bit(after);
        state.set_end = first + end;
        state.fall = nowhere;
        set &= ~bits_below(end);
        breaks &= ~bits_below(end);
    }
    if (breaks != 0)
        note_break(state, first + lowest_bit(breaks));
}

/// Calls `close(start, end)` for each pulse that the start of another one closes.
template <class Close>
GPUDSP_STEP run_state
walk_tile(const detector_job& job, int64_t tile, run_state state, Close close)
{
    constexpr int blocks = tile_samples / block_samples;
    const int64_t origin = job.origin + tile * tile_samples;
    const auto from = static_cast<int>(greater<int64_t>(job.from.decided - origin, 0));
    const auto to =
        static_cast<int>(lesser<int64_t>(job.to.decided - origin, tile_samples));
    const auto* set =
        reinterpret_cast<const uint64_t*>(job.set) + tile * (tile_samples / 64);
    const auto* keep =
        reinterpret_cast<const uint64_t*>(job.keep) + tile * (tile_samples / 64);

    // Listing the marked blocks first lets a warp's threads walk theirs side by side.
    uint32_t marked = 0;
    GPUDSP_UNROLL
    for (int block = 0; block < blocks; ++block) {
        if ((block + 1) * block_samples > from && block * block_samples < to) {
            const block_marks marks = job.marks[tile * blocks + block];
            state.peak = greater(state.peak, marks.peak);
            marked |= marks.marked << block;
        }
    }

    int walked = from;
    for (; marked != 0; marked &= marked - 1) {
        const int first = lowest_bit(marked) * block_samples;
        if (first > walked)
            note_break(state, origin + walked);
        walked = first + block_samples;
        for (int word = first; word < walked; word += 64) {
            const uint64_t valid = bits_below(to - word) & ~bits_below(from - word);
            walk_word(job.rules, origin + word, set[word / 64] & valid,
                      ~keep[word / 64] & valid, state, close);
        }
    }
    if (walked < to)
        note_break(state, origin + walked);
    return state;
}

/// How far a vote or a window can move an edge at the stream's end.
GPUDSP_STEP int edge_slack(const detection_rules& rules)
{
    return rules.unit == judged::windows ? weak_window / 2
           : rules.unit == judged::cells ? 3
                                         : 0;
}

/// Applies the width limits, splits what is too long, and counts or writes the records.
template <bool Writes>
struct pulse_collector {
    const detector_job& job;
    pulse_counts counts;

    GPUDSP_STEP void add_piece(int64_t start, int64_t end, bool split)
    {
        const int64_t guard = guard_samples(end - start);
        const int64_t first = greater<int64_t>(start - guard, 0);
        const int64_t length = lesser(end + guard, job.samples.end) - first;
        if constexpr (Writes) {
            const int slack = edge_slack(job.rules);
            uint32_t flags = split ? pulse_flag::split : 0;
            if (start <= slack)
                flags |= pulse_flag::truncated;
            if (job.last && end >= job.samples.end - slack)
                flags |= pulse_flag::truncated | job.cut_flags;
            const int64_t sample = job.first_sample + start;
            const clock_span clock = job.clock.at(sample);
            const noise_floor floor =
                job.floors[floor_frame(job.rules, start / frame_samples)];
            const cfloat dc = job.rules.follows_floor ? floor.dc : cfloat{};
            job.records[counts.records] = { sample,
                                            job.packed != nullptr
                                                ? job.packed_before + counts.packed
                                                : first,
                                            static_cast<std::int32_t>(length),
                                            static_cast<std::int32_t>(end - start),
                                            static_cast<std::uint16_t>(start - first),
                                            static_cast<std::uint16_t>(flags),
                                            floor.power,
                                            dc.re,
                                            dc.im,
                                            clock.rate,
                                            clock.center,
                                            clock.seconds_at(sample),
                                            clock.utc_at(sample),
                                            clock.gaps,
                                            clock.retunes };
        }
        ++counts.records;
        counts.packed += length;
    }

    /// Hands on the pieces of a pulse that more than fills them. Returns where it goes
    /// on.
    GPUDSP_STEP int64_t add_full_pieces(int64_t start, int64_t end)
    {
        for (; end - start > longest_pulse; start += longest_pulse)
            if (job.rules.max_width == 0)
                add_piece(start, start + longest_pulse, true);
        return start;
    }

    GPUDSP_STEP void close(int64_t start, int64_t end)
    {
        const int64_t rest = add_full_pieces(start, end);
        const bool split = rest != start || start == job.carry.continued_at;
        if (job.rules.max_width != 0 && (split || end - start > job.rules.max_width))
            ++counts.too_long;
        else if (!split && end - start < job.rules.min_width)
            ++counts.too_short;
        else
            add_piece(rest, end, split);
    }

    GPUDSP_STEP void collect_tile(int64_t tile)
    {
        if (job.states[tile + 1].start != job.states[tile].start)
            walk_tile(job, tile, job.states[tile],
                      [&](int64_t start, int64_t end) { close(start, end); });
    }

    /// Deals with the pulse that no later one has closed.
    GPUDSP_STEP detector_carry collect_rest()
    {
        detector_carry carry{ job.states[job.tiles], job.carry.continued_at };
        run_state& state = carry.runs;
        if (state.start == nowhere)
            return carry;
        const int64_t end = pulse_end(job.rules, state, job.to.decided);
        if (job.last || is_over(job.rules, state, job.to.decided)) {
            close(state.start, end);
            state.start = nowhere;
        } else if (const int64_t rest = add_full_pieces(state.start, end);
                   rest != state.start) {
            state.start = carry.continued_at = rest;
        }
        return carry;
    }
};

} // namespace gr::gpudsp
