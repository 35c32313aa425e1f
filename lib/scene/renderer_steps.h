// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/lane_ranges.h"
#include "scene/renderer.h"

namespace gr::gpudsp {

struct render_step {
    static constexpr int span = 1024;

    render_job job;

    GPUDSP_STEP void operator()(int64_t index) const
    {
        const int64_t first = job.first + index * span;
        const auto count =
            static_cast<int>(lesser<int64_t>(span, job.count - index * span));
        cfloat* out = job.out + index * span;
        each_in(0, count,
                [out, first, stream = job.noise_stream, rms = job.noise_rms](int k) {
                    out[k] = noise_sample(stream, first + k, rms);
                });

        int64_t next = 0;
        for (int64_t beyond = job.pulse_count; next < beyond;) {
            const int64_t middle = (next + beyond) / 2;
            if (job.pulses[middle].first + longest_scene_pulse <= first)
                next = middle + 1;
            else
                beyond = middle;
        }
        for (; next < job.pulse_count && job.pulses[next].first < first + count; ++next) {
            const scene_pulse pulse = job.pulses[next];
            const auto begin = static_cast<int>(pulse.first - first);
            lanes_meet();
            each_in(greater(begin, 0), lesser(begin + pulse.length(), count),
                    [&](int k) { out[k] = out[k] + pulse.at(k - begin); });
        }
    }
};

template <class Backend>
void scene_loops<Backend>::render(stream& queue, const render_job& job)
{
    Backend::teams(queue, 0, ceil_div(job.count, render_step::span), render_step{ job });
}

} // namespace gr::gpudsp
