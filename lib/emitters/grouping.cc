// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/grouping.h"
#include "emitters/adoption.h"
#include "emitters/cells.h"
#include "emitters/trains.h"
#include <functional>
#include <map>
#include <optional>

namespace gr::gpudsp::emitters {
namespace {

/// A group so small may be made of the spoilt pulses of others.
constexpr int minor_pulses = 256;
constexpr int most_adopters = 128;
constexpr int most_neighbours = 12;

class grouper
{
public:
    grouper(const sightings& pulses, int least)
        : d_pulses(pulses), d_least(least), d_view(pulses)
    {
        part_cells(cells_of(d_pulses, strays(), d_least));
        join_channels(false);
        join_channels(true);
        // With the larger emitters gone, what they hid can show.
        if (!d_groups.empty()) {
            part_cells(cells_of(d_pulses, strays(), d_least));
            part_cells(knots_of(d_pulses, strays(), d_least, usual_errors()));
        }
        drop_noise();
        adopt_strays();
    }

    std::vector<members> result() { return std::move(d_result); }

private:
    /// Each pulse's group, or -1.
    std::vector<int> owners() const
    {
        std::vector<int> owner(d_pulses.size(), -1);
        for (int index = 0; index < size_of(d_groups); ++index)
            for (const int pulse : d_groups[index].pulses)
                owner[pulse] = index;
        return owner;
    }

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

    members strays() const
    {
        return pulses_whose_owner([](int owner) { return owner < 0; });
    }

    /// Whether the pulses are too alike to be a slice of the noise.
    bool is_compact(const members& cell) const
    {
        const members some = thinned(cell);
        const estimate width = robust_estimate(column(d_pulses, some, &sighting::width));
        const estimate frequency =
            robust_estimate(column(d_pulses, some, &sighting::frequency));
        const double leeway = size_of(cell) < 16 ? 0.25 : 1;
        return width.spread <=
                   leeway * 0.15 * width.centre + 1.5 * d_pulses[cell.back()].tick &&
               frequency.spread <=
                   leeway * std::max(0.15 / width.centre, 0.02 * d_view.band);
    }

    /// Of the measurements, as the steady groups show them.
    errors usual_errors() const
    {
        series frequencies, widths;
        for (const group& next : d_groups)
            if (next.is_steady && next.frequency.spread < 0.02 * d_view.band &&
                next.width.spread >= 0) {
                frequencies.push_back(next.frequency.spread);
                widths.push_back(next.width.spread / next.width.centre);
            }
        return { quantile(frequencies, 0.7), quantile(widths, 0.7) };
    }

    bool is_convincing(const train& found) const
    {
        return size_of(found.pulses) >= convincing_pulses || found.is_periodic;
    }

    void part_cells(std::vector<members> cells)
    {
        std::stable_sort(cells.begin(), cells.end(),
                         [](const auto& left, const auto& right) {
                             return left.size() > right.size();
                         });
        train_finder finder(d_pulses, d_least);
        for (members& cell : cells)
            part_cell(cell, finder);
        mend();
    }

    /// Rejoins the pieces of a cluster that was cut where it is thin by chance.
    void mend()
    {
        for (int piece = size_of(d_groups) - 1; piece > 0; --piece)
            for (int index = 0; index < piece; ++index) {
                group& rest = d_groups[index];
                const group& part = d_groups[piece];
                if ((rest.is_steady && part.is_steady) || !abut(rest, part) ||
                    !are_concurrent(rest, part) || !take_turns(rest, part))
                    continue;
                absorb(rest, part.pulses);
                d_groups.erase(d_groups.begin() + piece);
                break;
            }
    }

    void part_cell(members& cell, train_finder& finder)
    {
        const bool compact = is_compact(cell);
        const int whole = size_of(cell);
        const int first = size_of(d_groups);
        std::vector<train> trains = finder.take_from(cell);
        const bool is_mostly_left = size_of(cell) * 4 >= whole;
        for (train& found : trains) {
            // A hopper's channel has short runs by chance.
            if (is_mostly_left && size_of(found.pulses) < std::min(whole / 3, 48))
                cell = united(cell, found.pulses);
            else if (compact || is_convincing(found))
                add_to_cell(first, { d_pulses, std::move(found.pulses), true });
        }
        if (!compact || size_of(cell) < std::max(d_least, whole / 20))
            return;
        group rest(d_pulses, std::move(cell), false);
        if (size_of(d_groups) == first + 1 &&
            (!d_groups[first].is_steady || take_turns(d_groups[first], rest)))
            absorb(d_groups[first], rest.pulses);
        else if (is_mostly_left)
            d_groups.push_back(std::move(rest));
    }

    /// Trains that look alike, and follow on from each other, are one emitter changing
    /// its PRI.
    void add_to_cell(int first, group next)
    {
        for (int index = first; index < size_of(d_groups); ++index)
            if (group& known = d_groups[index];
                (have_one_pace(known, next, 0.03) || hands_over(known, next) ||
                 hands_over(next, known)) &&
                !are_concurrent(known, next))
                return absorb(known, next.pulses);
        d_groups.push_back(std::move(next));
    }

    void absorb(group& owner, const members& more) const
    {
        members all = united(owner.pulses, more);
        const bool is_timed =
            owner.is_timed || is_evenly_paced(column(d_pulses, all, &sighting::time));
        owner = { d_pulses, std::move(all), is_timed };
    }

    /// Which groups may be channels of a hopper. One that goes round its channels, or
    /// stays long on each, makes steady groups, which are known by their siblings.
    std::vector<char> possible_channels(bool with_steady) const
    {
        std::vector<char> possible(d_groups.size());
        for (int index = 0; index < size_of(d_groups); ++index) {
            const group& one = d_groups[index];
            possible[index] |= static_cast<char>(!one.is_steady);
            int looks = 0;
            for (int step = 1; with_steady && step < size_of(d_groups); ++step) {
                const int place = (index + step) % size_of(d_groups);
                const group& other = d_groups[place];
                if (!could_be_siblings(one, other) ||
                    (possible[index] != 0 && (possible[place] != 0 || !other.is_steady)))
                    continue;
                if ((have_one_pace(one, other, 0.2) && hands_over(one, other)) ||
                    (++looks <= most_neighbours && are_in_step(one, other)))
                    possible[index] = possible[place] = 1;
            }
        }
        return possible;
    }

    /// Looks for trains among the possible channels of each width, and says if it found
    /// any.
    bool join_channels(bool with_strays)
    {
        const std::vector<char> possible = possible_channels(!with_strays);
        const members pool = pulses_whose_owner(
            [&](int owner) { return owner < 0 ? with_strays : possible[owner] != 0; });
        const std::vector<int> owner = owners();
        members moved;
        train_finder finder(d_pulses, d_least);
        std::vector<group> joined;
        for (members& family : alike_in_width(d_pulses, pool, d_least)) {
            if (std::all_of(family.begin(), family.end(), [&](int pulse) {
                    return owner[pulse] >= 0 && owner[pulse] == owner[family[0]];
                }))
                continue;
            for (train& found : finder.take_from(family)) {
                if (!is_convincing(found))
                    continue;
                if (auto hopper = hopper_in(std::move(found.pulses), owner)) {
                    moved = united(moved, hopper->pulses);
                    joined.push_back(std::move(*hopper));
                }
            }
        }
        withdraw(moved);
        std::move(joined.begin(), joined.end(), std::back_inserter(d_groups));
        return !joined.empty();
    }

    /// The hopper that a train of pooled pulses shows, if it is no group seen again.
    std::optional<group> hopper_in(members found, const std::vector<int>& owner) const
    {
        std::map<int, int> shares;
        for (const int pulse : found)
            ++shares[owner[pulse]];
        shares.erase(-1);
        std::vector<char> is_bystander(d_groups.size());
        int channels = 0;
        std::vector<const group*> steady;
        int largest = 0;
        for (const auto& [index, count] : shares) {
            const group& source = d_groups[index];
            const bool is_channel = count * 2 > size_of(source.pulses);
            is_bystander[index] = static_cast<char>(source.is_steady && !is_channel);
            channels += is_channel ? 1 : 0;
            if (is_channel && source.is_steady)
                steady.push_back(&source);
            largest = std::max(largest, is_channel && source.is_timed ? count : 0);
        }
        const int before = size_of(found);
        found.erase(std::remove_if(found.begin(), found.end(),
                                   [&](int pulse) {
                                       return owner[pulse] >= 0 &&
                                              is_bystander[owner[pulse]] != 0;
                                   }),
                    found.end());
        if (size_of(found) < std::max(d_least, before * 3 / 4) ||
            (channels == 1 && largest > 0.8 * size_of(found)))
            return {};
        group hopper(d_pulses, std::move(found), true);
        if (!could_be_channels(steady, hopper))
            return {};
        return hopper;
    }

    /// Takes pulses from their groups. What is left of one that loses half is no emitter.
    void withdraw(const members& taken)
    {
        std::vector<char> is_taken(d_pulses.size());
        for (const int pulse : taken)
            is_taken[pulse] = 1;
        std::vector<group> kept;
        for (group& next : d_groups) {
            members left;
            std::copy_if(next.pulses.begin(), next.pulses.end(), std::back_inserter(left),
                         [&](int pulse) { return is_taken[pulse] == 0; });
            if (left.size() == next.pulses.size())
                kept.push_back(std::move(next));
            else if (size_of(left) >= d_least && left.size() * 2 > next.pulses.size())
                kept.emplace_back(d_pulses, std::move(left), next.is_timed);
        }
        d_groups = std::move(kept);
    }

    /// A group with no rhythm must stand out from the like pulses on either side of it,
    /// and be more than a large emitter's fringe.
    void drop_noise()
    {
        const members loose = pulses_whose_owner(
            [&](int owner) { return owner < 0 || !d_groups[owner].is_timed; });
        const members sample = thinned(loose, 1024);
        const auto is_noise = [&](const group& next) {
            if (next.is_timed)
                return false;
            if (std::any_of(d_groups.begin(), d_groups.end(), [&](const group& other) {
                    return other.is_timed &&
                           other.pulses.size() > 5 * next.pulses.size() &&
                           abut(other, next);
                }))
                return true;
            const auto beside =
                std::count_if(sample.begin(), sample.end(), [&](int index) {
                    const sighting& pulse = d_pulses[index];
                    const double spreads =
                        std::abs(pulse.frequency - next.frequency.centre) /
                        next.frequency.spread;
                    return spreads > 3 && spreads < 9 &&
                           std::abs(pulse.width - next.width.centre) <
                               3 * next.width.spread + 0.5 * next.tick;
                });
            return 4 * beside * loose.size() > next.pulses.size() * sample.size();
        };
        for (int index = size_of(d_groups) - 1; index >= 0; --index)
            if (is_noise(d_groups[index]))
                d_groups.erase(d_groups.begin() + index);
    }

    /// A minor group keeps its pulses, unless most of them fill the gaps of larger ones.
    void adopt_strays()
    {
        std::stable_sort(d_groups.begin(), d_groups.end(),
                         [](const auto& left, const auto& right) {
                             return left.pulses.size() > right.pulses.size();
                         });
        const std::vector<int> owner = owners();
        const members offered = pulses_whose_owner([&](int index) {
            return index < 0 || !d_groups[index].is_timed ||
                   size_of(d_groups[index].pulses) <
                       std::min(minor_pulses, size_of(d_groups[0].pulses) / 4);
        });
        std::vector<int> adopter(d_pulses.size(), -1);
        series best(d_pulses.size());
        std::vector<int> losses(d_groups.size());
        const auto is_dissolved = [&](int index) {
            return index < 0 || losses[index] * 2 >= size_of(d_groups[index].pulses);
        };
        for (int index = 0; index < std::min(size_of(d_groups), most_adopters); ++index) {
            if (!d_groups[index].is_timed || is_dissolved(index))
                continue;
            for (const auto [pulse, evidence] :
                 bids_of(d_groups[index], d_pulses, offered, d_view)) {
                if (evidence <= best[pulse] ||
                    (owner[pulse] >= 0 && owner[pulse] < index))
                    continue;
                if (owner[pulse] >= 0 && adopter[pulse] < 0)
                    ++losses[owner[pulse]];
                adopter[pulse] = index;
                best[pulse] = evidence;
            }
        }
        d_result.resize(d_groups.size());
        for (int pulse = 0; pulse < size_of(owner); ++pulse)
            if (const int index =
                    is_dissolved(owner[pulse]) ? adopter[pulse] : owner[pulse];
                index >= 0)
                d_result[index].push_back(pulse);
    }

    const sightings& d_pulses;
    int d_least;
    field_of_view d_view;
    std::vector<group> d_groups;
    std::vector<members> d_result;
};

} // namespace

std::vector<members> groups_of(const sightings& pulses, int least)
{
    return pulses.empty() ? std::vector<members>() : grouper(pulses, least).result();
}

} // namespace gr::gpudsp::emitters
