// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/statistics.h"
#include <gnuradio/gpudsp/emitters.h>

namespace gr::gpudsp::emitters {

/// The frequencies that one emitter uses, gathered a batch at a time.
class channel_list
{
public:
    void add(series frequencies, double width, double bandwidth);

    /// Fills in the frequencies. The summary must have its width.
    void describe(emitter_summary& summary) const;

private:
    struct channel {
        double centre;
        double reach;
        double low;
        double high;
        std::int64_t pulses;
    };

    void add(const channel& seen);
    bool is_real(const channel& one, double width) const;

    std::vector<channel> d_channels;
    std::int64_t d_pulses = 0;
    double d_low = NAN; ///< of all channels and bands
    double d_high = NAN;
};

} // namespace gr::gpudsp::emitters
