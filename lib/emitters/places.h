// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Where in its frame an emitter sends. After a pause it may begin at any place.

#include "emitters/rhythm.h"

namespace gr::gpudsp::emitters {

/// Rising times within a frame, and then the first again; none if there is no pattern.
series places_in(const series& times, double frame, double spread);

/// Counts the places that lie between each pulse and the next.
void count_places(const series& times,
                  const series& places,
                  double spread,
                  rhythm& found);

} // namespace gr::gpudsp::emitters
