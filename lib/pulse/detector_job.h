// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What the detector's steps read and write.

#include "compute/memory.h"
#include "iq/sample_math.h"
#include "pulse/clock_math.h"
#include "pulse/detection_rules.h"

namespace gr::gpudsp {

/// The frames whose profiles decide one frame's floor.
constexpr int floor_window_frames = 10;
constexpr int least_floor_frames = 2;

/// How many frames of that window lie at or after the frame itself. A fixed threshold
/// needs the floor only for the SNR, so its pulses do not wait for later samples.
GPUDSP_HD int floor_lead_frames(const detection_rules& rules)
{
    return rules.follows_floor ? least_floor_frames : 0;
}

/// The frame whose floor `frame` uses. For the SNR alone, every other one is enough.
GPUDSP_HD int64_t floor_frame(const detection_rules& rules, int64_t frame)
{
    return rules.follows_floor ? frame : frame / 2 * 2;
}

/// Statistics of a set of samples.
struct moments {
    cfloat mean;
    float variance;       ///< about the mean; 0 for digital silence, NaN for no samples
    float power_variance; ///< of the squared magnitude
    float incoherence;    ///< the power less the correlation between neighbours
    float least_step;     ///< the smallest squared change between neighbours, above 0
};

struct noise_floor {
    cfloat dc;
    float power;  ///< 0 for digital silence, NaN where unknown
    float margin; ///< thresholds count from this multiple of the power
};

/// A block's levels, each the highest mean power of two neighbouring cells.
struct alignas(16) block_summary {
    float head; ///< in the active cells joined to the block's start
    float tail; ///< in those joined to its end
    float peak;
    uint32_t active; ///< a bit for each cell above the off level
};

struct alignas(8) block_marks {
    float peak;
    uint32_t marked; ///< if 0, the block's masks are unwritten and count as clear
};

constexpr int64_t nowhere = -1;

/// Where the search for pulses stands after a stretch of samples. Each sample is "set"
/// (it starts or continues a pulse), "kept" (it only continues one) or a "break".
struct run_state {
    int64_t first_set = nowhere;
    int64_t first_break = nowhere; ///< before first_set
    int64_t start = nowhere;       ///< of the latest pulse, which is not yet closed
    int64_t set_end = nowhere;     ///< one past the latest set sample
    int64_t fall = nowhere;        ///< the first break since then
    float peak = 0;
};

struct pulse_counts {
    int64_t packed = 0;
    int records = 0;
    int too_short = 0;
    int too_long = 0;
};

/// What one call leaves for the next.
struct detector_carry {
    run_state runs;
    int64_t continued_at = nowhere; ///< where the latest split pulse goes on
};

/// What the cut passed over or joined; see detector_statistics.
struct preset_signs {
    int spikes;
    int filled_gaps;
    int dense_trains;
    int weak_stretches;
};

struct detector_report {
    detector_carry carry;
    pulse_counts counts;
    noise_floor floor;
    preset_signs signs;
};

/// Entries for the latest frames or blocks, by absolute index.
template <class T>
struct recent {
    T* data;
    int64_t mask;

    GPUDSP_HD T& operator[](int64_t index) const { return data[index & mask]; }
};

/// How far each stage has come: in frames, and for `decided` in samples.
struct detector_progress {
    int64_t profiled = 0;
    int64_t floored = 0;
    int64_t summarised = 0;
    int64_t decided = 0;
};

struct detector_job {
    detection_rules rules;
    sample_view samples;
    int64_t first_sample; ///< of the stream, where indices count from the latest restart
    bool last;
    uint32_t cut_flags; ///< for a pulse that the last sample cuts
    detector_progress from;
    detector_progress to;
    detector_carry carry;

    recent<moments> profiles;
    recent<noise_floor> trough_floors; ///< only for the short preset
    recent<noise_floor> floors;
    recent<block_summary> summaries;

    // These start at `origin`, the tile that holds from.decided.
    int64_t origin;
    int64_t tiles;
    block_marks* marks;
    std::uint8_t* set;
    std::uint8_t* keep;   ///< equal to `set` without hysteresis
    run_state* states;    ///< before each tile, and after the last
    pulse_counts* counts; ///< likewise
    preset_signs* signs;  ///< zero between calls
    detector_report* report;
    clock_spans clock;

    pulse_record* records;
    cfloat* packed; ///< null where records are to point into `samples`
    int64_t packed_before;
};

template <class Backend>
struct detector_loops {
    /// Everything up to the report. Where the marks do not need the floors, they and the
    /// search go on `marking`, and the floors fill its pauses. Otherwise it is `queue`.
    static void search(stream& queue,
                       stream& marking,
                       const detector_job& job,
                       buffer<char>& scratch);

    /// Writes the records and the packed samples that the report counted.
    static void emit(stream& queue, const detector_job& job, const pulse_counts& counts);
};

} // namespace gr::gpudsp
