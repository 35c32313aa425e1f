// SPDX-License-Identifier: GPL-3.0-or-later
#include "spectral/median.h"

#include "compute/backend.h"

namespace gr::gpudsp {

median_filter::median_filter(stream& queue, int64_t length) : d_stream(queue)
{
    d_job.length = static_cast<int>(length);
    d_job.group =
        length > 32 && length < 64 ? 16 : greater(1 << (ceil_log2(length) - 1), 4);
}

const median_job& median_filter::prepare(int64_t strips, int rows)
{
    d_job.strips = strips;
    d_job.out_rows = static_cast<int>(round_up(rows, group()));
    d_job.in_rows = d_job.out_rows + length();
    // The last group reads a whole core, even where the length leaves it short.
    d_job.in = d_in.reserve((strips * d_job.in_rows + lane_count) * lane_count);
    if (d_job.is_long()) {
        d_job.out = d_out.reserve(strips * d_job.out_rows * lane_count);
        // The CPU's teams take turns, and so share their scratch memory.
        const int64_t each = 2 * (group() - lane_count) * lane_count;
        const int64_t teams = strips * d_job.out_rows / group();
        d_job.scratch_stride = d_stream.owner().gpu() >= 0 ? each : 0;
        d_job.scratch = d_scratch.reserve(each + (teams - 1) * d_job.scratch_stride);
    }
    return d_job;
}

void median_filter::find_long_ones()
{
    if (d_job.is_long())
        with_loops<median_loops>(d_stream,
                                 [&](auto loops) { loops.filter(d_stream, d_job); });
}

} // namespace gr::gpudsp
