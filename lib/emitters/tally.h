// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/channel_list.h"
#include "emitters/rhythm_list.h"
#include "emitters/sighting.h"

namespace gr::gpudsp::emitters {

/// Sums up one emitter's pulses, a batch at a time, in bounded memory.
class tally
{
public:
    /// Returns the time since its previous pulse, or NaN.
    double add(const sighting& pulse, const pdw& word);

    emitter_summary summary(std::int32_t number) const;

private:
    struct look {
        double frequency;
        double width;
        double bandwidth;
    };

    void take_times();
    void take_looks();

    series d_times; ///< of this batch
    std::vector<look> d_looks;
    sighting d_latest{};
    emitter_summary d_sums;
    rhythm d_latest_rhythm;
    rhythm_list d_rhythms;
    double d_width_sum = 0;
    std::int64_t d_width_count = 0;
    channel_list d_channels;
};

} // namespace gr::gpudsp::emitters
