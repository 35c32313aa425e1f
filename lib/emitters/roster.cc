// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/roster.h"
#include <set>

namespace gr::gpudsp::emitters {
namespace {

constexpr std::size_t most_emitters = 256;
constexpr std::size_t most_labelled = 3072;
constexpr std::size_t most_of_one = 128;
constexpr std::size_t most_unlabelled = 1024;

} // namespace

sightings roster::recollection() const
{
    sightings pulses;
    for (const auto& [number, latest] : d_latest)
        pulses.insert(pulses.end(), latest.begin(), latest.end());
    std::stable_sort(
        pulses.begin(), pulses.end(),
        [](const auto& left, const auto& right) { return left.time < right.time; });
    return pulses;
}

std::vector<std::int32_t> roster::numbers_for(const sightings& pulses,
                                              const std::vector<members>& groups)
{
    struct claim {
        int votes;
        std::int32_t number;
        int group;
    };
    std::vector<claim> claims;
    for (int group = 0; group < size_of(groups); ++group) {
        std::map<std::int32_t, int> votes;
        for (const int index : groups[group])
            if (pulses[index].emitter != 0)
                ++votes[pulses[index].emitter];
        for (const auto& [number, count] : votes)
            claims.push_back({ count, number, group });
    }
    std::stable_sort(
        claims.begin(), claims.end(),
        [](const auto& left, const auto& right) { return left.votes > right.votes; });
    std::vector<std::int32_t> numbers(groups.size());
    std::set<std::int32_t> taken;
    for (const claim& next : claims)
        if (numbers[next.group] == 0 && next.votes >= 3 &&
            taken.insert(next.number).second)
            numbers[next.group] = next.number;
    return numbers;
}

std::vector<std::int32_t> roster::trim()
{
    std::vector<std::int32_t> forgotten;
    for (const auto& [number, latest] : d_latest)
        if (number != 0)
            forgotten.push_back(number);
    const std::size_t kept = std::clamp<std::size_t>(forgotten.size(), 1, most_emitters);
    std::stable_sort(forgotten.begin(), forgotten.end(), [&](auto left, auto right) {
        return d_latest[left].back().time < d_latest[right].back().time;
    });
    forgotten.resize(forgotten.size() - std::min(kept, forgotten.size()));
    for (const std::int32_t number : forgotten)
        d_latest.erase(number);

    const std::size_t each = std::min(most_of_one, most_labelled / kept);
    for (auto& [number, latest] : d_latest) {
        const std::size_t count =
            std::min(latest.size(), number == 0 ? most_unlabelled : each);
        latest = sightings(latest.end() - count, latest.end());
    }
    return forgotten;
}

} // namespace gr::gpudsp::emitters
