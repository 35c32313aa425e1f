// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/adoption.h"

namespace gr::gpudsp::emitters {
namespace {

/// A group so small may be made of the spoilt pulses of others.
constexpr int minor_pulses = 256;
constexpr int most_adopters = 128;
constexpr double evidence_against_train = 4;

} // namespace

std::vector<members> with_strays_adopted(partition found, const field_of_view& view)
{
    std::stable_sort(found.groups.begin(), found.groups.end(),
                     [](const auto& left, const auto& right) {
                         return left.pulses.size() > right.pulses.size();
                     });
    const std::vector<int> owner = found.owners();
    const members offered = found.pulses_whose_owner([&](int index) {
        return index < 0 || !found.groups[index].is_timed ||
               size_of(found.groups[index].pulses) <
                   std::min(minor_pulses, size_of(found.groups[0].pulses) / 4);
    });
    std::vector<int> adopter(found.pulses.size(), -1);
    series best(found.pulses.size());
    for (const int pulse : offered)
        if (owner[pulse] >= 0 && found.groups[owner[pulse]].is_timed)
            best[pulse] = evidence_against_train;
    std::vector<int> losses(found.groups.size());
    const auto is_dissolved = [&](int index) {
        return index < 0 || losses[index] * 2 >= size_of(found.groups[index].pulses);
    };
    for (int index = 0; index < std::min(size_of(found.groups), most_adopters); ++index) {
        if (!found.groups[index].is_timed || is_dissolved(index))
            continue;
        for (const auto [pulse, evidence] :
             bids_of(found.groups[index], found.pulses, offered, view)) {
            if (evidence <= best[pulse] || (owner[pulse] >= 0 && owner[pulse] < index))
                continue;
            if (owner[pulse] >= 0 && adopter[pulse] < 0)
                ++losses[owner[pulse]];
            adopter[pulse] = index;
            best[pulse] = evidence;
        }
    }
    std::vector<members> result(found.groups.size());
    for (int pulse = 0; pulse < size_of(owner); ++pulse)
        if (const int index = is_dissolved(owner[pulse]) ? adopter[pulse] : owner[pulse];
            index >= 0)
            result[index].push_back(pulse);
    result.erase(
        std::remove_if(result.begin(), result.end(),
                       [&](const members& left) { return size_of(left) < found.least; }),
        result.end());
    return result;
}

} // namespace gr::gpudsp::emitters
