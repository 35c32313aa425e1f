// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/cells.h"
#include "emitters/modes.h"

namespace gr::gpudsp::emitters {
namespace {

/// Widths may be whole samples. Spreading each value over its step makes them smooth.
void spread_ties(series& sorted, double tick)
{
    const auto are_tied = [](double low, double high) {
        return high - low < 1e-6 * high;
    };
    double step = tick > 0 ? tick : 0.34 * median(sorted);
    int ties = 0;
    for (int index = 1; index < size_of(sorted); ++index) {
        if (are_tied(sorted[index - 1], sorted[index]))
            ++ties;
        else
            step = std::min(step, sorted[index] - sorted[index - 1]);
    }
    if (ties * 3 < size_of(sorted))
        return;
    for (int first = 0, end = 0; first < size_of(sorted); first = end) {
        const double value = sorted[first];
        while (end < size_of(sorted) && are_tied(value, sorted[end]))
            ++end;
        for (int index = first; index < end; ++index)
            sorted[index] = value + step * ((index - first + 0.5) / (end - first) - 0.5);
    }
}

/// Pulses that lack the value make the last cluster.
template <class Resolution>
std::vector<members> alike_in(const sightings& pulses,
                              const members& chosen,
                              double sighting::*field,
                              int least,
                              Resolution resolution_of)
{
    if (size_of(chosen) < least)
        return {};
    struct ranked {
        double value;
        int place;
    };
    std::vector<ranked> order;
    order.reserve(chosen.size());
    members lacking;
    for (int place = 0; place < size_of(chosen); ++place) {
        const double value = pulses[chosen[place]].*field;
        if (std::isnan(value))
            lacking.push_back(chosen[place]);
        else
            order.push_back({ value, place });
    }
    boost::sort::pdqsort_branchless(
        order.begin(), order.end(),
        [](const ranked& left, const ranked& right) { return left.value < right.value; });
    series sorted(order.size());
    std::transform(order.begin(), order.end(), sorted.begin(),
                   [](const ranked& item) { return item.value; });

    std::vector<members> clusters;
    std::vector<int> cluster_of(chosen.size(), -1);
    const double resolution = resolution_of(sorted);
    for (const stretch mode : modes_of(sorted, resolution)) {
        if (mode.size() < least)
            continue;
        for (int rank = mode.begin; rank < mode.end; ++rank)
            cluster_of[order[rank].place] = size_of(clusters);
        clusters.emplace_back().reserve(mode.size());
    }
    for (int place = 0; place < size_of(chosen); ++place)
        if (cluster_of[place] >= 0)
            clusters[cluster_of[place]].push_back(chosen[place]);
    if (size_of(lacking) >= least)
        clusters.push_back(std::move(lacking));
    return clusters;
}

} // namespace

std::vector<members>
alike_in_width(const sightings& pulses, const members& chosen, int least)
{
    return alike_in(pulses, chosen, &sighting::width, least, [&](series& sorted) {
        const double tick = pulses[chosen.front()].tick;
        spread_ties(sorted, tick);
        return std::fmax(0.1 * tick, 1e-4 * median(sorted));
    });
}

std::vector<members> cells_of(const sightings& pulses, const members& chosen, int least)
{
    const auto alike_in_frequency = [&](const members& some) {
        return alike_in(pulses, some, &sighting::frequency, least, [&](const series&) {
            return std::fmax(
                1e-4 / median(column(pulses, thinned(some, 15), &sighting::width)), 0);
        });
    };
    std::vector<members> cells;
    for (const members& band : alike_in_frequency(chosen))
        for (members& cell : alike_in_width(pulses, band, least)) {
            if (size_of(cell) > 0.9 * size_of(band)) {
                cells.push_back(std::move(cell));
                continue;
            }
            // Pulses of other widths may have hidden a valley.
            for (members& part : alike_in_frequency(cell))
                cells.push_back(std::move(part));
        }
    return cells;
}

std::vector<members>
knots_of(const sightings& pulses, members chosen, int least, errors usual)
{
    constexpr int most_neighbours = 48;
    chosen.erase(std::remove_if(chosen.begin(), chosen.end(),
                                [&](int index) {
                                    return std::isnan(pulses[index].frequency +
                                                      pulses[index].width);
                                }),
                 chosen.end());
    if (size_of(chosen) < least || std::isnan(usual.frequency))
        return {};
    boost::sort::pdqsort_branchless(
        chosen.begin(), chosen.end(), [&](int left, int right) {
            return pulses[left].frequency < pulses[right].frequency;
        });
    const series widths = column(pulses, thinned(chosen, 255), &sighting::width);
    const double spacing =
        (pulses[chosen.back()].frequency - pulses[chosen.front()].frequency) /
        size_of(chosen);
    const double band = 6 * usual.frequency;

    std::vector<members> knots;
    std::vector<char> is_taken(chosen.size());
    members near;
    for (int first = 0; first < size_of(chosen); ++first) {
        const sighting& seed = pulses[chosen[first]];
        const double reach = 4 * usual.relative_width * seed.width + 1.1 * seed.tick;
        const auto is_as_wide = [&](double width) {
            return std::abs(width - seed.width) <= reach;
        };
        near.clear();
        const int end = std::min(size_of(chosen), first + most_neighbours);
        for (int next = first;
             next < end && pulses[chosen[next]].frequency <= seed.frequency + band;
             ++next)
            if (is_taken[next] == 0 && is_as_wide(pulses[chosen[next]].width))
                near.push_back(next);
        if (size_of(near) < least)
            continue;
        // So many must be unlikely anywhere among these pulses.
        const double others = size_of(near) - 1;
        const double expected =
            band / spacing * std::max(share_of(widths, is_as_wide), 0.004);
        if (others <= expected ||
            others * std::log(others / expected) - others + expected <
                std::log(size_of(chosen)) + 7)
            continue;
        for (int& place : near) {
            is_taken[place] = 1;
            place = chosen[place];
        }
        std::sort(near.begin(), near.end());
        knots.push_back(near);
    }
    return knots;
}

} // namespace gr::gpudsp::emitters
