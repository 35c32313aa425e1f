// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/group.h"

namespace gr::gpudsp::emitters {

/// What strays are like.
struct field_of_view {
    explicit field_of_view(const sightings& pulses);

    double band;       ///< the range of frequencies
    double log_widths; ///< and of widths
    double collision;  ///< evidence that a long stray is two pulses run together
};

struct bid {
    int pulse;
    double evidence; ///< in nats, against its being unrelated
};

/// Those of `strays` that arrive where `owner` lacks a pulse, and look enough like its
/// own. They were measured badly, or collided with another.
std::vector<bid> bids_of(const group& owner,
                         const sightings& pulses,
                         const members& strays,
                         field_of_view view);

} // namespace gr::gpudsp::emitters
