// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/history.h"
#include "iq/sample_math.h"
#include "pulse/detector_job.h"

namespace gr::gpudsp {

/// The pulses that became final in one call, in device memory until the next call.
struct detections {
    const pulse_record* records = nullptr;
    int64_t count = 0;
    sample_view samples{}; ///< what the records' offsets point into
};

/// Finds pulses in one stream. The result does not depend on how the stream is cut.
class detector
{
public:
    enum class output {
        packed,   ///< records point into the pulses' samples, packed as complex floats
        in_place, ///< records point into the input, which must outlive their use
    };

    detector(stream& queue,
             const detection_rules& rules,
             sample_format format,
             int64_t largest_batch,
             output mode);

    /// Queues the search of `count` more samples in device memory, without waiting.
    /// `last` ends the stream.
    void begin(const void* samples, int64_t count, bool last);

    /// Waits for the search and queues the writing of its results. After this the input
    /// is needed only by work on the stream.
    detections finish();

    const detector_statistics& statistics() const { return d_statistics; }

private:
    detector_progress reachable() const;
    void reserve_scratch(int64_t tiles);
    void absorb(const detector_report& report);
    void keep_unfinished();

    stream& d_stream;
    output d_mode;
    detector_job d_job{};
    bool d_searching = false;
    detector_statistics d_statistics;

    history d_history;
    buffer<moments> d_profiles{ d_stream };
    buffer<noise_floor> d_floors{ d_stream };
    buffer<block_summary> d_summaries{ d_stream };
    buffer<block_marks> d_marks{ d_stream };
    buffer<std::uint8_t> d_set{ d_stream };
    buffer<std::uint8_t> d_keep{ d_stream };
    buffer<run_state> d_states{ d_stream };
    buffer<pulse_counts> d_counts{ d_stream };
    buffer<char> d_scan_scratch{ d_stream };
    buffer<pulse_record> d_records{ d_stream };
    buffer<cfloat> d_packed{ d_stream };
    readback<detector_report> d_report{ d_stream };
    std::unique_ptr<stream> d_aside; ///< last, so that it settles before the memory goes
};

} // namespace gr::gpudsp
