// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Begins each PDW: what its record says, and what its edges add.

#include "pulse/arrival_math.h"
#include "pulse/edge_math.h"
#include "pulse/group_steps.h"

namespace gr::gpudsp {

GPUDSP_STEP previous_pulse pulse_before(const measure_job& job, int64_t number)
{
    return number > 0 ? previous_pulse::of(job.batch.records[number - 1]) : job.previous;
}

GPUDSP_STEP uint32_t breaks_between(const previous_pulse& previous,
                                    const pulse_record& record)
{
    return (record.gaps != previous.gaps ? pulse_flag::gap : 0) |
           (record.retunes != previous.retunes ? pulse_flag::retune : 0);
}

template <class Reader>
GPUDSP_STEP void
measure_edges(const envelope<Reader>& around, const pulse_record& record, pdw& word)
{
    const float noise = magnitude_noise(record);
    const pulse_top top = find_top(around, noise);
    if (!(top.level > 0))
        return;
    word.top_dbfs = 2 * to_db(top.level);
    // Under about 10 dB noise crosses half amplitude too, and the detector knows better.
    if (top.level * top.level < 20 * noise)
        return;
    const int reach = around.end - around.begin;
    pulse_edge edges[2];
    for (int side = 0; side < 2; ++side) {
        const float level = side == 0 ? top.level - top.tilt : top.level + top.tilt;
        const pulse_edge edge =
            edge_finder<Reader>{ around,       side == 0 ? top.first : top.last,
                                 1 - 2 * side, reach,
                                 level,        top.scatter / level }
                .find();
        // One beyond the pulse's other end is a neighbour's.
        if (edge.inwards <= static_cast<float>(top.last - top.first))
            (side == 0 ? edges[0] : edges[1]) = edge;
    }
    const double period = 1 / word.sample_rate_hz;
    word.rise_s = edges[0].duration * static_cast<float>(period);
    word.fall_s = edges[1].duration * static_cast<float>(period);
    if (std::isnan(edges[0].inwards))
        return;
    word.toa_offset_samples = static_cast<float>(top.first) + edges[0].inwards;
    move_to_arrival(word);
    const double width =
        static_cast<double>(top.last - top.first) - (edges[0].inwards + edges[1].inwards);
    if (width > 0)
        word.width_s = width * period;
}

template <class Reader>
struct timing_step {
    measure_job job;
    group_job group;
    Reader reader;

    GPUDSP_STEP void operator()(int64_t number) const
    {
        if (!is_ready(group, number))
            return;
        const pulse_record record = job.batch.records[number];
        const previous_pulse previous = pulse_before(job, number);
        const bool timed = record.sample_rate > 0;
        const double rate = timed ? record.sample_rate : job.sample_rate;
        pdw word;
        word.start_sample = record.start_sample;
        word.width_samples = record.width;
        word.sample_rate_hz = rate;
        word.toa_s =
            timed ? record.toa_s : static_cast<double>(record.start_sample) / rate;
        word.toa_utc = timed ? record.toa_utc : utc_time{};
        word.width_s = record.width / rate;
        word.center_hz = std::isnan(record.center) ? job.center : record.center;
        word.flags = record.flags | breaks_between(previous, record);

        // Stopping at the pulse before keeps arrivals in order.
        const int64_t gap =
            greater<int64_t>(record.start_sample - previous.end_sample, 0);
        const auto lead = static_cast<int>(lesser<int64_t>(record.lead, gap));
        measure_edges(envelope<Reader>{ reader, pulse_span(record), -lead,
                                        record.length - record.lead },
                      record, word);
        job.words[number] = word;
    }
};

/// Once timing_step has run for this pulse and the one before.
GPUDSP_STEP double pri_of(const measure_job& job, int64_t number)
{
    const pulse_record& record = job.batch.records[number];
    const previous_pulse previous = pulse_before(job, number);
    if (previous.start_sample < 0 || breaks_between(previous, record) != 0)
        return NAN;
    const float earlier =
        number > 0 ? job.words[number - 1].toa_offset_samples : previous.toa_offset;
    return interval_before(job.words[number], previous.start_sample, earlier);
}

} // namespace gr::gpudsp
