// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/statistics.h"
#include <gnuradio/gpudsp/emitters.h>

namespace gr::gpudsp::emitters {

/// After a longer silence the emitter was off or turned away, and has missed nothing.
constexpr int most_missed_in_a_row = 15;

/// The timing of a run of one emitter's pulses.
struct rhythm {
    pri_pattern kind = pri_pattern::unknown;
    series levels;
    double shortest = NAN;
    double longest = NAN;
    double frame = NAN;
    double frame_spread = NAN; ///< set if the levels repeat
    std::int64_t missed = 0;
    double periods = 0; ///< PRIs that were timed, missed ones included
    double seconds = 0; ///< that they took
};

/// `earlier` is the rhythm of the pulses before these, which saves a search if it holds.
rhythm rhythm_of(const series& times, double tick, const rhythm& earlier);

} // namespace gr::gpudsp::emitters
