// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/statistics.h"

namespace gr::gpudsp::emitters {

/// A lag after which many pulses are followed by another.
struct recurrence {
    double lag;
    double spread;
    double share; ///< of the pulses
};

struct recurrence_search {
    int anchors;        ///< how many pulses lags are measured from
    int orders;         ///< to how many later ones
    double least_share; ///< of a recurrence
};

/// Peaks among the differences of `times`, by rising lag.
std::vector<recurrence>
recurrences_of(const series& times, double tick, recurrence_search search);

} // namespace gr::gpudsp::emitters
