// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/statistics.h"

namespace gr::gpudsp::emitters {

/// Positions in a sorted series.
struct stretch {
    int begin;
    int end;

    int size() const { return end - begin; }
};

/// The peaks in the density of `sorted`, without what lies thinly between them. It needs
/// no scale: a valley counts if chance would not make one so deep. Values within
/// `resolution` of each other are never parted.
std::vector<stretch> modes_of(const series& sorted, double resolution);

} // namespace gr::gpudsp::emitters
