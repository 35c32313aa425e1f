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

/// After many searches that found nothing, it takes only the trains that need none.
class train_finder
{
public:
    train_finder(const sightings& pulses, int least) : d_pulses(pulses), d_least(least) {}

    /// Takes the trains of at least `least` out of `chosen`, and leaves the rest in it.
    std::vector<train> take_from(members& chosen);

private:
    /// The next train or two, as places in `times`.
    std::vector<train> search(const series& times, double tick, bool is_first);

    const sightings& d_pulses;
    int d_least;
    int d_patience = 16;
    int d_patience_with_noise = 6;
    int d_patience_with_pairs = 3;
};

} // namespace gr::gpudsp::emitters
