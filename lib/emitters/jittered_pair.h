// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/sighting.h"
#include <array>
#include <optional>

namespace gr::gpudsp::emitters {

/// The places in `times` of two trains that between them hold nearly all, if there are
/// such. Their jitter may be too wide for either to be followed alone.
std::optional<std::array<members, 2>> jittered_pair(const series& times, double tick);

} // namespace gr::gpudsp::emitters
