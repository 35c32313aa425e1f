// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/statistics.h"
#include <gnuradio/gpudsp/pulse.h>

namespace gr::gpudsp::emitters {

/// What sorting needs of a PDW. A value that is known to be wrong is NaN.
struct sighting {
    double time; ///< never falls
    double frequency;
    double width;
    double tick;          ///< the sample period; 0 if unknown
    double time_step;     ///< the tick, or the rounding of toa_s where that is coarser
    std::uint32_t breaks; ///< so far; no interval is known across one
    std::int32_t emitter;
    bool overlaps; ///< so that its frequency and width may not be its own
};

using sightings = std::vector<sighting>;

/// Indices of sightings, rising.
using members = std::vector<int>;

inline series
column(const sightings& pulses, const members& chosen, double sighting::*field)
{
    series values;
    values.reserve(chosen.size());
    for (const int index : chosen)
        if (!std::isnan(pulses[index].*field))
            values.push_back(pulses[index].*field);
    return values;
}

inline members united(const members& one, const members& other)
{
    members both;
    both.reserve(one.size() + other.size());
    std::set_union(one.begin(), one.end(), other.begin(), other.end(),
                   std::back_inserter(both));
    return both;
}

inline members without(const members& all, const members& some)
{
    members rest;
    std::set_difference(all.begin(), all.end(), some.begin(), some.end(),
                        std::back_inserter(rest));
    return rest;
}

/// Turns a stream's PDWs into sightings, in their order.
class sighting_reader
{
public:
    sighting read(const pdw& word);

private:
    double time_of(double arrival, double width);

    double d_latest = NAN;
    double d_latest_width = 0;
    double d_origin = 0; ///< a toa_s of the present capture
    double d_time_at_origin = 0;
    std::uint32_t d_breaks = 0;
};

} // namespace gr::gpudsp::emitters
