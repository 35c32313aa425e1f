// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Sorts pulses by FFT size.

#include "compute/lanes.h"
#include "pulse/analyser_job.h"

namespace gr::gpudsp {

GPUDSP_STEP int order_of(const group_job& job, const pulse_record& record)
{
    return greater(job.least_order, ceil_log2(record.width));
}

GPUDSP_STEP bool has_arrived(const group_job& job, int64_t number)
{
    return number < job.count &&
           job.records[number].offset + job.records[number].length <= job.samples_end;
}

/// Records can pass through a user's blocks, so nothing in them is taken on trust.
GPUDSP_STEP bool is_well_formed(const group_job& job, int64_t number)
{
    const pulse_record& record = job.records[number];
    const pulse_record& before = job.records[greater<int64_t>(number - 1, 0)];
    const bool in_order =
        number == 0 || (record.offset + record.lead >= before.offset + before.lead &&
                        (has_arrived(job, number - 1) || !has_arrived(job, number)));
    return in_order && record.width > 0 && record.width <= longest_pulse &&
           record.lead + record.width <= record.length &&
           record.length <= 2 * longest_pulse && record.offset >= job.samples_begin &&
           record.offset < INT64_MAX / 2;
}

GPUDSP_STEP bool is_ready(const group_job& job, int64_t number)
{
    return is_well_formed(job, number) && has_arrived(job, number);
}

GPUDSP_STEP bool needs_fft(const group_job& job, int64_t number)
{
    return job.words == nullptr || std::isnan(job.words[number].bandwidth_hz);
}

struct census_step {
    group_job job;

    /// A record's FFT order, or -1 if it is not to be transformed now.
    GPUDSP_STEP int admit(int64_t number) const
    {
        if (number >= job.count)
            return -1;
        if (!is_well_formed(job, number)) {
            job.census->malformed = 1;
            return -1;
        }
        const pulse_record& record = job.records[number];
        if (!has_arrived(job, number)) {
            if (number == 0 || has_arrived(job, number - 1))
                job.census->needed_from = record.offset;
            return -1;
        }
        if (!has_arrived(job, number + 1)) {
            job.census->arrived = number + 1;
            if (job.words != nullptr)
                job.census->last =
                    previous_pulse::of(record, job.words[number].toa_offset_samples);
        }
        if (number + 1 == job.count)
            job.census->needed_from = record.offset + record.length;
        return needs_fft(job, number) ? order_of(job, record) : -1;
    }

    GPUDSP_STEP void operator()(int64_t team) const
    {
        const int64_t first = team * lane_count;
        const auto orders = per_lane([&](int lane) { return admit(first + lane); });
        lane_mask left = lanes_where([&](int lane) { return orders[lane] >= 0; });
        while (left != 0) {
            const int order = orders.of(lowest_bit(left));
            const lane_mask alike =
                lanes_where([&](int i) { return orders[i] == order; });
            const int base = reserve_slots(&job.census->counts[order], count_bits(alike));
            each_lane([&](int lane) {
                if (has_lane(alike, lane))
                    job.ranks[first + lane] =
                        base + count_bits(alike & ((1U << lane) - 1));
            });
            left &= ~alike;
        }
    }
};

struct sort_step {
    group_job job;

    GPUDSP_STEP void operator()(int64_t number) const
    {
        if (!needs_fft(job, number))
            return;
        int place = job.ranks[number];
        for (int order = order_of(job, job.records[number]); order > job.least_order;)
            place += job.census->counts[--order];
        job.sorted[place] = static_cast<int>(number);
    }
};

template <class Backend>
void analyser_loops<Backend>::count_groups(stream& queue, const group_job& job)
{
    Backend::teams(queue, 0, ceil_div(job.count, lane_count), census_step{ job });
}

template <class Backend>
void analyser_loops<Backend>::sort_groups(stream& queue, const group_job& job)
{
    Backend::threads(queue, 0, job.count, sort_step{ job });
}

} // namespace gr::gpudsp
