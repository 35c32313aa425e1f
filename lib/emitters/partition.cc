// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/partition.h"

namespace gr::gpudsp::emitters {

std::vector<int> partition::owners() const
{
    std::vector<int> owner(pulses.size(), -1);
    for (int index = 0; index < size_of(groups); ++index)
        for (const int pulse : groups[index].pulses)
            owner[pulse] = index;
    return owner;
}

members partition::strays() const
{
    return pulses_whose_owner([](int owner) { return owner < 0; });
}

void partition::absorb(group& owner, const members& more) const
{
    members all = united(owner.pulses, more);
    const bool is_timed =
        owner.is_timed || is_evenly_paced(column(pulses, all, &sighting::time));
    owner = { pulses, std::move(all), is_timed };
}

void partition::withdraw(const members& taken)
{
    std::vector<char> is_taken(pulses.size());
    for (const int pulse : taken)
        is_taken[pulse] = 1;
    std::vector<group> kept;
    for (group& next : groups) {
        members left;
        std::copy_if(next.pulses.begin(), next.pulses.end(), std::back_inserter(left),
                     [&](int pulse) { return is_taken[pulse] == 0; });
        if (left.size() == next.pulses.size())
            kept.push_back(std::move(next));
        else if (size_of(left) >= least && left.size() * 2 > next.pulses.size())
            kept.emplace_back(pulses, std::move(left), next.is_timed);
    }
    groups = std::move(kept);
}

} // namespace gr::gpudsp::emitters
