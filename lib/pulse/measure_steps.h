// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The steps that measure a pulse, and their order, for either back end.

#include "pulse/measure_math.h"
#include "pulse/timing_steps.h"

namespace gr::gpudsp {

/// Each back end defines `with(reader, order, action)`, which calls `action` with the
/// Meter for that FFT size. A Meter's `launch(queue, count, step)` runs a step for each
/// pulse.
template <class Backend>
struct meters;

template <class Meter>
GPUDSP_STEP void note_levels(const measure_job& job,
                             const Meter& meter,
                             int64_t number,
                             const level_sums& sums)
{
    if (!meter.leads())
        return;
    set_levels(job.batch.records[number], meter.reader, sums, job.reference_level,
               job.words[number]);
    job.words[number].pri_s = pri_of(job, number);
}

/// Finishes the plain tones among pulses of some widths. Most pulses then need no FFT.
template <class Meter>
struct tone_step {
    measure_job job;
    group_job group;
    Meter meter;
    int least_width;
    int most_width;

    GPUDSP_STEP void operator()(int64_t number) const
    {
        const pulse_span pulse(job.batch.records[number]);
        if (pulse.width < least_width || pulse.width > most_width ||
            !is_ready(group, number))
            return;
        const tone_sums sums = meter.sum_for_tone(pulse);
        const band found = plain_tone(meter, pulse, sums);
        if (std::isnan(found.width))
            return;
        note_levels(job, meter, number, sums.levels);
        if (meter.leads())
            set_band(found, job.words[number]);
    }
};

template <class Meter>
struct levels_step {
    measure_job job;
    Meter meter;

    GPUDSP_STEP void operator()(int64_t slot) const
    {
        const pulse_batch& batch = job.batch;
        const int number = batch.members[slot];
        note_levels(job, meter, number,
                    meter.fill_frame(pulse_span(batch.records[number]),
                                     batch.frames + (slot << batch.order),
                                     1 << batch.order));
    }
};

template <class Meter>
struct band_step {
    measure_job job;
    Meter meter;

    GPUDSP_STEP void operator()(int64_t slot) const
    {
        const pulse_batch& batch = job.batch;
        const int number = batch.members[slot];
        const band found =
            find_band(meter, pulse_span(batch.records[number]),
                      batch.frames + (slot << batch.order), 1 << batch.order);
        if (meter.leads())
            set_band(found, job.words[number]);
    }
};

template <class Backend>
void analyser_loops<Backend>::begin_words(stream& queue,
                                          const measure_job& job,
                                          const group_job& group)
{
    Backend::with(job.batch.samples, [&](auto reader) {
        Backend::vector_threads(queue, 0, group.count,
                                timing_step<decltype(reader)>{ job, group, reader });
        // Past the last width, neighbours' phases seldom come within a bin of the tone.
        struct tier {
            int meter_order;
            int least_width;
            int most_width;
        };
        for (const tier& own : { tier{ 9, 2, 512 }, tier{ 11, 513, 8192 } })
            meters<Backend>::with(reader, own.meter_order, [&](auto meter) {
                using meter_type = decltype(meter);
                if constexpr (meter_type::is_light)
                    meter_type::launch(queue, group.count,
                                       tone_step<meter_type>{ job, group, meter,
                                                              own.least_width,
                                                              own.most_width });
            });
    });
}

template <class Backend>
void analyser_loops<Backend>::measure(stream& queue, const measure_job& job)
{
    const pulse_batch& batch = job.batch;
    Backend::with(batch.samples, [&](auto reader) {
        meters<Backend>::with(reader, batch.order, [&](auto meter) {
            using meter_type = decltype(meter);
            meter_type::launch(queue, batch.count, levels_step<meter_type>{ job, meter });
            queue.fft(batch.frames, batch.order, batch.count);
            meter_type::launch(queue, batch.count, band_step<meter_type>{ job, meter });
        });
    });
}

} // namespace gr::gpudsp
