// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Clusters of pulses that look alike, whatever their times.

#include "emitters/sighting.h"

namespace gr::gpudsp::emitters {

/// Each of these leaves out the pulses that lie between clusters, and clusters of fewer
/// than `least`.
std::vector<members>
alike_in_width(const sightings& pulses, const members& chosen, int least);
std::vector<members> cells_of(const sightings& pulses, const members& chosen, int least);

/// Standard deviations.
struct errors {
    double frequency;
    double relative_width;
};

/// Clusters so small that they show only in frequency and width together.
std::vector<members>
knots_of(const sightings& pulses, members chosen, int least, errors usual);

} // namespace gr::gpudsp::emitters
