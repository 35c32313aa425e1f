// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/history.h"
#include "iq/sample_math.h"
#include "pulse/detector_job.h"
#include "pulse/stream_clock.h"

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
    /// `last` ends the stream or a stretch of it, and a pulse that it cuts gets
    /// `cut_flags`.
    void begin(const void* samples, int64_t count, bool last, uint32_t cut_flags = 0);

    /// Waits for the search and queues the writing of its results. After this the input
    /// is needed only by work on the stream.
    detections finish();

    /// After a last call, goes on with samples that have nothing to do with those before.
    void restart();

    /// Whether these rules can take over from the present ones without a restart().
    bool can_switch_to(const detection_rules& rules) const;
    void set_rules(const detection_rules& rules);

    /// Gives records their times. Tell it of events before their samples are searched.
    stream_clock& clock() { return d_clock; }

    const detector_statistics& statistics() const { return d_statistics; }

private:
    detector_progress reachable() const;
    void reserve_scratch(int64_t tiles);
    clock_spans upload_clock();
    void absorb(const detector_report& report);
    void keep_unfinished();

    stream& d_stream;
    output d_mode;
    int64_t d_largest_batch;
    stream_clock d_clock;
    detector_job d_job{};
    bool d_searching = false;
    detector_statistics d_statistics;

    history d_history;
    buffer<moments> d_profiles{ d_stream };
    buffer<noise_floor> d_trough_floors{ d_stream };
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
    buffer<preset_signs> d_signs{ d_stream };
    buffer<clock_span> d_spans{ d_stream };
    buffer<clock_span> d_spans_on_host{ d_stream, memory_kind::pinned };
    readback<detector_report> d_report{ d_stream };
    std::unique_ptr<stream>
        d_marking; ///< last, so that it settles before the memory goes
};

} // namespace gr::gpudsp
