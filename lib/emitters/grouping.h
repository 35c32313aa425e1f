// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/sighting.h"

namespace gr::gpudsp::emitters {

/// Parts pulses into emitters of at least `least` each. Every pulse must have a time.
std::vector<members> groups_of(const sightings& pulses, int least);

} // namespace gr::gpudsp::emitters
