// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/grouping.h"
#include "emitters/cells.h"
#include <numeric>

namespace gr::gpudsp::emitters {

std::vector<members> groups_of(const sightings& pulses, int least)
{
    members all(pulses.size());
    std::iota(all.begin(), all.end(), 0);
    return cells_of(pulses, all, least);
}

} // namespace gr::gpudsp::emitters
