// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/grouping.h"
#include "emitters/adoption.h"
#include "emitters/cells.h"
#include "emitters/hoppers.h"
#include "emitters/trains.h"

namespace gr::gpudsp::emitters {
namespace {

/// Whether the pulses are too alike to be a slice of the noise.
bool is_compact(const members& cell, const partition& found, const field_of_view& view)
{
    const members some = thinned(cell);
    const estimate width = robust_estimate(column(found.pulses, some, &sighting::width));
    const estimate frequency =
        robust_estimate(column(found.pulses, some, &sighting::frequency));
    const double leeway = size_of(cell) < 16 ? 0.25 : 1;
    return width.spread <=
               leeway * 0.15 * width.centre + 1.5 * found.pulses[cell.back()].tick &&
           frequency.spread <= leeway * std::max(0.15 / width.centre, 0.02 * view.band);
}

/// Trains that look alike, and follow on from each other, are one emitter changing
/// its PRI. The cell's groups begin at `first`.
void add_to_cell(group next, int first, partition& found)
{
    for (int index = first; index < size_of(found.groups); ++index)
        if (group& known = found.groups[index];
            (have_one_pace(known, next, 0.03) || hands_over(known, next) ||
             hands_over(next, known)) &&
            !are_concurrent(known, next))
            return found.absorb(known, next.pulses);
    found.groups.push_back(std::move(next));
}

void part_cell(members& cell,
               train_finder& finder,
               partition& found,
               const field_of_view& view)
{
    const bool compact = is_compact(cell, found, view);
    const int whole = size_of(cell);
    const int first = size_of(found.groups);
    std::vector<train> trains = finder.take_from(cell);
    const bool is_mostly_left = size_of(cell) * 4 >= whole;
    for (train& next : trains) {
        // A hopper's channel has short runs by chance.
        if (is_mostly_left && size_of(next.pulses) < std::min(whole / 3, 48))
            cell = united(cell, next.pulses);
        else if (compact || next.is_convincing())
            add_to_cell({ found.pulses, std::move(next.pulses), true }, first, found);
    }
    if (!compact || size_of(cell) < std::max(found.least, whole / 20))
        return;
    group rest(found.pulses, std::move(cell), false);
    if (size_of(found.groups) == first + 1 &&
        (!found.groups[first].is_steady || take_turns(found.groups[first], rest)))
        found.absorb(found.groups[first], rest.pulses);
    else if (is_mostly_left)
        found.groups.push_back(std::move(rest));
}

/// Joins the groups that `are_related` accepts, if they take turns.
template <class Test>
void join_where(partition& found, Test are_related)
{
    for (int piece = size_of(found.groups) - 1; piece > 0; --piece)
        for (int index = 0; index < piece; ++index) {
            group& rest = found.groups[index];
            const group& part = found.groups[piece];
            if (are_related(rest, part) && take_turns(rest, part) &&
                are_concurrent(rest, part)) {
                found.absorb(rest, part.pulses);
                found.groups.erase(found.groups.begin() + piece);
                break;
            }
        }
}

/// Of a cluster that was cut where it is thin by chance.
bool are_pieces(const group& one, const group& other)
{
    return !(one.is_steady && other.is_steady) && abut(one, other);
}

/// Of an emitter that sends data in the widths of its pulses.
bool are_symbols(const group& one, const group& other)
{
    return share_a_channel(one, other) &&
           std::min(size_of(one.pulses), size_of(other.pulses)) >=
               2 * convincing_pulses &&
           !is_one_line(one.times) && !is_one_line(other.times);
}

/// As a channel that was left out of its hopper does.
bool fills_gaps(const group& one, const group& other)
{
    const auto is_gappy = [](const group& some) {
        return some.is_timed && size_of(some.times) * some.interval <
                                    0.8 * (some.times.back() - some.times.front());
    };
    return have_one_width(one, other) &&
           is_gappy(one.interval < other.interval ? one : other) &&
           take_turns(one, other, 0.7);
}

void part_cells(std::vector<members> cells, partition& found, const field_of_view& view)
{
    // The largest come first, while the finder has patience.
    std::stable_sort(cells.begin(), cells.end(), [](const auto& left, const auto& right) {
        return left.size() > right.size();
    });
    train_finder finder(found.pulses, found.least, found.searches);
    for (members& cell : cells)
        part_cell(cell, finder, found, view);
    join_where(found, are_pieces);
}

/// Of the measurements, as the steady groups show them.
errors usual_errors(const partition& found, const field_of_view& view)
{
    series frequencies, widths;
    for (const group& next : found.groups)
        if (next.is_steady && next.frequency.spread < 0.02 * view.band &&
            next.width.spread >= 0) {
            frequencies.push_back(next.frequency.spread);
            widths.push_back(next.width.spread / next.width.centre);
        }
    return { quantile(frequencies, 0.7), quantile(widths, 0.7) };
}

/// A group with no rhythm must stand out from the like pulses on either side of it,
/// and be more than a large emitter's fringe.
void drop_noise(partition& found)
{
    const members loose = found.pulses_whose_owner(
        [&](int owner) { return owner < 0 || !found.groups[owner].is_timed; });
    const members sample = thinned(loose, 1024);
    const auto is_noise = [&](const group& next) {
        if (next.is_timed)
            return false;
        if (std::any_of(found.groups.begin(), found.groups.end(),
                        [&](const group& other) {
                            return other.is_timed &&
                                   other.pulses.size() > 5 * next.pulses.size() &&
                                   abut(other, next);
                        }))
            return true;
        const auto beside = std::count_if(sample.begin(), sample.end(), [&](int index) {
            const sighting& pulse = found.pulses[index];
            const double spreads =
                std::abs(pulse.frequency - next.frequency.centre) / next.frequency.spread;
            return spreads > 3 && spreads < 9 &&
                   std::abs(pulse.width - next.width.centre) <
                       3 * next.width.spread + 0.5 * next.tick;
        });
        return 4 * beside * loose.size() > next.pulses.size() * sample.size();
    };
    for (int index = size_of(found.groups) - 1; index >= 0; --index)
        if (is_noise(found.groups[index]))
            found.groups.erase(found.groups.begin() + index);
}

} // namespace

std::vector<members> groups_of(const sightings& pulses, int least)
{
    if (pulses.empty())
        return {};
    const field_of_view view(pulses);
    partition found{ pulses, least };
    part_cells(cells_of(pulses, found.strays(), least), found, view);
    join_hoppers(found);
    // With the larger emitters gone, what they hid can show.
    if (!found.groups.empty()) {
        part_cells(cells_of(pulses, found.strays(), least), found, view);
        part_cells(knots_of(pulses, found.strays(), least, usual_errors(found, view)),
                   found, view);
    }
    join_where(found, are_symbols);
    join_where(found, fills_gaps);
    drop_noise(found);
    return with_strays_adopted(std::move(found), view);
}

} // namespace gr::gpudsp::emitters
