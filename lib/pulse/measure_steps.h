// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "pulse/measure_math.h"

namespace gr::gpudsp {

/// Each back end defines `with(reader, order, action)`, which calls `action` with the
/// Meter for that FFT size. A Meter's `launch(queue, count, step)` runs a step for each
/// pulse.
template <class Backend>
struct meters;

template <class Meter>
struct levels_step {
    measure_job job;
    Meter meter;

    GPUDSP_STEP void operator()(int64_t slot) const
    {
        measure_levels(job, meter.reader, meter, slot);
    }
};

template <class Meter>
struct band_step {
    measure_job job;
    Meter meter;

    GPUDSP_STEP void operator()(int64_t slot) const { measure_band(job, meter, slot); }
};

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
