// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/sighting.h"
#include <map>

namespace gr::gpudsp::emitters {

/// The latest labelled pulses of each emitter, and of none. They are sorted again with
/// each window, so the groups that they fall into take their numbers.
class roster
{
public:
    /// In the order of their times.
    sightings recollection() const;

    /// The number for each group of `pulses`; 0 where it has none yet.
    static std::vector<std::int32_t> numbers_for(const sightings& pulses,
                                                 const std::vector<members>& groups);

    void add(const sighting& pulse) { d_latest[pulse.emitter].push_back(pulse); }

    /// Drops what is too old to keep, and returns the emitters that it has forgotten.
    std::vector<std::int32_t> trim();

private:
    std::map<std::int32_t, sightings> d_latest;
};

} // namespace gr::gpudsp::emitters
