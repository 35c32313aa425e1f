// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Each pulse's spectrum, for display.

#include "pulse/pulse_span.h"

namespace gr::gpudsp {

/// Sampled between the ends, so that even the shortest pulse keeps some weight.
GPUDSP_STEP float window_at(const cosine_window& window, int index, int width)
{
    const float angle =
        2 * pi * (static_cast<float>(index) + 0.5F) / static_cast<float>(width);
    const float turn = -cosf(angle);
    float previous = turn;
    float term = 1;
    float sum = 0;
    for (const float weight : window.weights) {
        sum += weight * term;
        const float next = 2 * turn * term - previous;
        previous = term;
        term = next;
    }
    return sum;
}

GPUDSP_STEP float window_sum(const cosine_window& window, int width)
{
    // Each cosine sums to zero once there are more samples than it has cycles.
    if (width >= cosine_window::terms)
        return window.weights[0] * static_cast<float>(width);
    float sum = 0;
    for (int index = 0; index < width; ++index)
        sum += window_at(window, index, width);
    return sum;
}

template <class Reader>
struct window_step {
    spectrum_job job;
    Reader reader;

    GPUDSP_STEP void operator()(int64_t point) const
    {
        const pulse_batch& batch = job.batch;
        const pulse_span pulse(batch.records[batch.members[point >> batch.order]]);
        const auto index = static_cast<int>(point & ((1 << batch.order) - 1));
        cfloat value{};
        if (index < pulse.width) {
            const float weight = window_at(job.window, index, pulse.width) /
                                 window_sum(job.window, pulse.width);
            const cfloat sample = pulse.clean(reader.at(pulse.first + index));
            value = { sample.re * weight, sample.im * weight };
        }
        batch.frames[point] = value;
    }
};

/// A pulse longer than the spectrum has finer bins. Each output takes the highest of
/// those nearest it, as a spectrum analyser does, so that no narrow peak is missed.
struct display_step {
    spectrum_job job;

    GPUDSP_STEP void operator()(int64_t point) const
    {
        const pulse_batch& batch = job.batch;
        const int64_t slot = point >> job.order;
        const int size = 1 << job.order;
        const auto bin = static_cast<int>(point & (size - 1));
        const int fine = 1 << (batch.order - job.order);
        const int first = (bin + size / 2) * fine - fine / 2;
        const cfloat* frame = batch.frames + (slot << batch.order);
        float power = 1e-30F;
        for (int k = first; k < first + fine; ++k)
            power = greater(power, power_of(frame[k & (size * fine - 1)]));
        job.spectra[(int64_t{ batch.members[slot] } << job.order) + bin] = to_db(power);
    }
};

template <class Backend>
void analyser_loops<Backend>::make_spectra(stream& queue, const spectrum_job& job)
{
    const pulse_batch& batch = job.batch;
    Backend::with(batch.samples, [&](auto reader) {
        Backend::threads(queue, 0, batch.count << batch.order,
                         window_step<decltype(reader)>{ job, reader });
    });
    queue.fft(batch.frames, batch.order, batch.count);
    Backend::threads(queue, 0, batch.count << job.order, display_step{ job });
}

} // namespace gr::gpudsp
