// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/lanes.h"
#include "compute/memory.h"

namespace gr::gpudsp {

/// Exact sliding medians down strips of lane_count columns. Row r of a strip's output is
/// the median of its input rows r to r + length - 1.
struct median_job {
    int* in;
    int* out;
    int* scratch;
    int64_t scratch_stride; ///< from one team to the next
    int length;
    int group; ///< outputs that share their work
    int in_rows;
    int out_rows;
    int64_t strips;

    /// Whether the medians are found ahead, and have an output in memory.
    GPUDSP_HD bool is_long() const { return group > lane_count; }

    GPUDSP_HD int* in_row(int64_t strip, int row) const
    {
        return in + (strip * in_rows + row) * lane_count;
    }
    GPUDSP_HD int* out_row(int64_t strip, int row) const
    {
        return out + (strip * out_rows + row) * lane_count;
    }
};

/// The memory for medians of one length.
class median_filter
{
public:
    median_filter(stream& queue, int64_t length);

    int length() const { return d_job.length; }

    /// A multiple of this many rows wastes no work.
    int group() const { return d_job.group; }

    /// Makes room for `rows` outputs in each strip. Fill the input before the next.
    const median_job& prepare(int64_t strips, int rows);
    void find_long_ones();

private:
    stream& d_stream;
    buffer<int> d_in{ d_stream };
    buffer<int> d_out{ d_stream };
    buffer<int> d_scratch{ d_stream };
    median_job d_job{};
};

template <class Backend>
struct median_loops {
    static void filter(stream& queue, const median_job& job);
};

} // namespace gr::gpudsp
