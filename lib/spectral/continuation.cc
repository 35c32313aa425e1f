// SPDX-License-Identifier: GPL-3.0-or-later
#include "spectral/continuation.h"

#include "compute/backend.h"

namespace gr::gpudsp {

continuation::continuation(stream& queue, int count, int parts, side where)
    : d_stream(queue), d_count(count), d_parts(parts), d_side(where)
{
}

void continuation::make(const channel_view& samples, int64_t channels)
{
    if (d_made)
        return;
    prediction_job job{};
    job.samples = samples;
    job.known = static_cast<int>(lesser<int64_t>(samples.end, reach));
    job.order = lesser(job.known / 4, most_order);
    job.count = d_count;
    job.parts = d_parts;
    job.backwards = d_side == side::start;
    job.scratch = d_scratch.reserve(channels * job.scratch_items());
    job.predicted = d_samples.reserve(channels * d_count * d_parts);
    with_loops<continuation_loops>(
        d_stream, [&](auto loops) { loops.predict(d_stream, job, channels); });
    d_made = true;
}

} // namespace gr::gpudsp
