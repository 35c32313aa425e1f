// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/portable.h"

#include <gnuradio/gpudsp/pulse.h>

namespace gr::gpudsp {

struct detection_options;
struct floor_options;
struct preset_options;
struct rate_options;

// The stream is cut at multiples of these, counted from its first sample.
constexpr int cell_samples = 8;     ///< one lane's share of a block
constexpr int block_samples = 256;  ///< marked by one team
constexpr int tile_samples = 4096;  ///< searched for edges by one thread
constexpr int frame_samples = 8192; ///< share one noise floor
constexpr int blocks_per_frame = frame_samples / block_samples;

constexpr int most_guard_samples = 256;

/// Samples handed on before and after a pulse, so that its whole edges can be measured.
GPUDSP_HD int64_t guard_samples(int64_t width)
{
    return lesser<int64_t>(greater<int64_t>(width, 8), most_guard_samples);
}

/// The weak preset judges means of this many samples.
constexpr int weak_window = 64;

/// What is compared with the threshold.
enum class judged { samples, cells, windows };

/// Detection options in the units that the steps use.
struct detection_rules {
    judged unit;
    bool follows_floor;
    bool automatic;  ///< the threshold also rises in narrow-band noise and with drift
    float on_power;  ///< absolute, or a multiple of the floor
    float off_power; ///< likewise
    float min_floor; ///< a power
    int64_t min_width;
    int64_t max_width; ///< 0 for none
    int64_t min_gap;
    int64_t frames_before; ///< that the first stretch has had before this slice of it
};

/// Throws a parameter_error for options that contradict each other or a limit.
detection_rules make_rules(const detection_options& options,
                           const floor_options& floor,
                           const preset_options& preset,
                           const rate_options& rate);

} // namespace gr::gpudsp
