// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/recurrences.h"
#include "emitters/sighting.h"

namespace gr::gpudsp::emitters {

/// The pulses that follow each other at one lag, in any number of chains: a stagger has
/// one for each level, and an emitter that scans has one for each pass.
struct chains {
    members places; ///< in the times
    int count = 0;
    double evidence = 0; ///< in nats, against pulses at random times
    double fill = 0;     ///< the share of links that skip no pulse
    recurrence link{};   ///< as the links measure it
};

chains chains_of(const series& times, recurrence link, int least);

} // namespace gr::gpudsp::emitters
