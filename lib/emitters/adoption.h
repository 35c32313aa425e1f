// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/bids.h"
#include "emitters/partition.h"

namespace gr::gpudsp::emitters {

/// The groups, each with the strays that it bids highest for. A minor group keeps its own
/// pulses, unless most of them fill the gaps of larger ones.
std::vector<members> with_strays_adopted(partition found, const field_of_view& view);

} // namespace gr::gpudsp::emitters
