// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/group.h"
#include "emitters/trains.h"

namespace gr::gpudsp::emitters {

/// A window's pulses, and the groups found among them so far. The rest are strays.
struct partition {
    const sightings& pulses;
    int least;                   ///< pulses in a group
    std::vector<group> groups{}; // NOLINT(readability-redundant-member-init): for GCC
    patience searches{};

    /// Each pulse's group, or -1.
    std::vector<int> owners() const;

    template <class Test>
    members pulses_whose_owner(Test passes) const
    {
        const std::vector<int> owner = owners();
        members found;
        for (int pulse = 0; pulse < size_of(owner); ++pulse)
            if (passes(owner[pulse]))
                found.push_back(pulse);
        return found;
    }

    members strays() const;

    void absorb(group& owner, const members& more) const;

    /// Takes pulses from their groups. What is left of one that loses half is no emitter.
    void withdraw(const members& taken);
};

} // namespace gr::gpudsp::emitters
