// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Parts pulses by their times alone.

#include "emitters/sighting.h"

namespace gr::gpudsp::emitters {

/// So many evenly paced pulses are a train even if they look unlike each other.
constexpr int convincing_pulses = 12;

struct train {
    members pulses;
    bool is_periodic; ///< beyond chance, however few its pulses

    bool is_convincing() const
    {
        return is_periodic || size_of(pulses) >= convincing_pulses;
    }
};

/// Whether every interval, short of a silence, is a whole number of one PRI.
bool is_one_line(const series& times);

bool is_evenly_paced(const series& times);

/// How many more searches of a window may find nothing, which bounds its time.
struct patience {
    int with_trains = 12;
    int with_noise = 4;
    int with_pairs = 3;
};

/// Out of patience, it takes only the trains that need no search.
class train_finder
{
public:
    train_finder(const sightings& pulses, int least, patience& left)
        : d_pulses(pulses), d_least(least), d_patience(left)
    {
        // Earlier stages may have wasted it all on the debris of collisions.
        left.with_trains = std::max(left.with_trains, 1);
    }

    /// Takes the trains of at least `least` out of `chosen`, and leaves the rest in it.
    std::vector<train> take_from(members& chosen);

private:
    /// The next train or two, as places in `times`.
    std::vector<train> search(const series& times, double tick, bool is_first);

    const sightings& d_pulses;
    int d_least;
    patience& d_patience;
};

} // namespace gr::gpudsp::emitters
