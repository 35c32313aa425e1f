// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/rhythm.h"
#include "emitters/sighting.h"

namespace gr::gpudsp::emitters {

/// Sums up one emitter's pulses, a batch at a time, in bounded memory.
class tally
{
public:
    /// Returns the time since its previous pulse, or NaN.
    double add(const sighting& pulse, double toa_s);

    emitter_summary summary(std::int32_t number) const;

private:
    struct channel {
        double centre;
        double reach;
        std::int64_t pulses;
    };

    void take_times();
    void take_looks();
    void add_channel(const channel& seen);

    series d_times; ///< of this batch, as are the next two
    series d_frequencies;
    series d_widths;
    sighting d_latest{};
    emitter_summary d_sums;
    rhythm d_latest_rhythm;
    rhythm d_fullest_rhythm;
    std::size_t d_fullest_batch = 0;
    double d_periods = 0;
    double d_seconds = 0;
    double d_width_sum = 0;
    std::int64_t d_width_count = 0;
    std::vector<channel> d_channels;
    std::int64_t d_frequency_count = 0;
};

} // namespace gr::gpudsp::emitters
