// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/portable.h"
#include <gnuradio/gpudsp/utc_time.h>
#include <optional>

namespace gr::gpudsp {

/// What a radio or a recording says of the samples from one on.
struct stream_event {
    int64_t sample = 0;
    std::optional<utc_time> time;
    double time_error = 0; ///< in seconds, beyond half a sample
    std::optional<double> center;
    std::optional<double> rate;
    std::optional<int64_t> lost; ///< samples that are missing just before
    bool retuned = false;        ///< even if `center` does not show it
    bool from_radio = false;     ///< which will tag its next tuning too
};

/// `samples` after `time`, to the nanosecond however many they are.
GPUDSP_HD utc_time later_by(utc_time time, int64_t samples, double rate)
{
    const auto count = static_cast<double>(samples);
    const double seconds = floor(count / rate);
    if (time.nanoseconds == utc_time::unknown ||
        !(fabs(seconds) < 9e9 &&
          fabs(seconds * 1e9 + static_cast<double>(time.nanoseconds)) < 9e18))
        return {};
    return { time.nanoseconds + static_cast<int64_t>(seconds) * utc_time::per_second +
             llround(fma(-seconds, rate, count) / rate * 1e9) };
}

/// By a part of a pulse. The opposite shift restores the time exactly.
GPUDSP_HD utc_time shifted(utc_time time, float samples, double rate)
{
    const double shift = samples / rate * 1e9;
    if (time.nanoseconds == utc_time::unknown ||
        !(fabs(shift) + fabs(static_cast<double>(time.nanoseconds)) < 9.2e18))
        return {};
    return { time.nanoseconds + llround(shift) };
}

/// In seconds.
inline double time_between(utc_time earlier, utc_time later)
{
    // Apart, so that nothing overflows.
    const int64_t seconds = later.nanoseconds / utc_time::per_second -
                            earlier.nanoseconds / utc_time::per_second;
    const int64_t rest = later.nanoseconds % utc_time::per_second -
                         earlier.nanoseconds % utc_time::per_second;
    return static_cast<double>(seconds) + static_cast<double>(rest) / 1e9;
}

} // namespace gr::gpudsp
