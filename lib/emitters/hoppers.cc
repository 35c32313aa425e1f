// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/hoppers.h"
#include "emitters/cells.h"
#include "emitters/trains.h"
#include <map>
#include <optional>

namespace gr::gpudsp::emitters {
namespace {

constexpr int most_neighbours = 12;

/// Which groups may be channels of a hopper. One that goes round its channels, or stays
/// long on each, makes steady groups, which are known by their siblings.
std::vector<bool> possible_channels(const std::vector<group>& groups)
{
    const int count = size_of(groups);
    std::vector<bool> possible(count);
    for (int index = 0; index < count; ++index)
        possible[index] = !groups[index].is_steady;
    for (int index = 0; index < count; ++index) {
        const group& one = groups[index];
        int looks = 0;
        for (int step = 1; step < count; ++step) {
            const int place = (index + step) % count;
            const group& other = groups[place];
            if ((possible[index] && possible[place]) || !could_be_siblings(one, other))
                continue;
            if ((have_one_pace(one, other, 0.2) && hands_over(one, other)) ||
                (++looks <= most_neighbours && are_in_step(one, other)))
                possible[index] = possible[place] = true;
        }
    }
    return possible;
}

/// The hopper that a train of pooled pulses shows, if it is no group seen again.
std::optional<group>
hopper_in(members pooled, const partition& found, const std::vector<int>& owner)
{
    std::map<int, int> shares;
    for (const int pulse : pooled)
        ++shares[owner[pulse]];
    shares.erase(-1);
    std::vector<bool> is_bystander(found.groups.size());
    int channels = 0;
    std::vector<const group*> steady;
    int largest = 0;
    for (const auto& [index, count] : shares) {
        const group& source = found.groups[index];
        const bool is_channel = count * 2 > size_of(source.pulses);
        is_bystander[index] = source.is_steady && !is_channel;
        channels += is_channel ? 1 : 0;
        if (is_channel && source.is_steady)
            steady.push_back(&source);
        largest = std::max(largest, is_channel && source.is_timed ? count : 0);
    }
    const int before = size_of(pooled);
    pooled.erase(std::remove_if(pooled.begin(), pooled.end(),
                                [&](int pulse) {
                                    return owner[pulse] >= 0 &&
                                           is_bystander[owner[pulse]];
                                }),
                 pooled.end());
    if (size_of(pooled) < std::max(found.least, before * 3 / 4) ||
        (channels == 1 && largest > 0.8 * size_of(pooled)))
        return {};
    group hopper(found.pulses, std::move(pooled), true);
    if (!could_be_channels(steady, hopper))
        return {};
    return hopper;
}

void join_trains_in(const members& pool, partition& found)
{
    const std::vector<int> owner = found.owners();
    train_finder finder(found.pulses, found.least, found.searches);
    members moved;
    std::vector<group> hoppers;
    for (members& family : alike_in_width(found.pulses, pool, found.least)) {
        const int first = owner[family.front()];
        if (first >= 0 && std::all_of(family.begin(), family.end(),
                                      [&](int pulse) { return owner[pulse] == first; }))
            continue;
        for (train& next : finder.take_from(family)) {
            if (!next.is_convincing())
                continue;
            if (auto hopper = hopper_in(std::move(next.pulses), found, owner)) {
                moved = united(moved, hopper->pulses);
                hoppers.push_back(std::move(*hopper));
            }
        }
    }
    if (!hoppers.empty())
        found.withdraw(moved);
    std::move(hoppers.begin(), hoppers.end(), std::back_inserter(found.groups));
}

} // namespace

void join_hoppers(partition& found)
{
    std::vector<bool> possible;
    const auto join = [&](bool with_strays, bool with_steady) {
        join_trains_in(found.pulses_whose_owner([&](int owner) {
            return owner < 0     ? with_strays
                   : with_steady ? possible[owner]
                                 : !found.groups[owner].is_steady;
        }),
                       found);
    };
    // Strays are mostly noise, so the groups get a first try without them.
    possible = possible_channels(found.groups);
    join(false, true);
    join(true, false);
    // A hopper that goes round may have some channels among the groups and some astray.
    possible = possible_channels(found.groups);
    int steady = 0;
    for (int index = 0; index < size_of(possible); ++index)
        steady += possible[index] && found.groups[index].is_steady ? 1 : 0;
    if (steady > 1 && steady <= most_neighbours)
        join(true, true);
}

} // namespace gr::gpudsp::emitters
