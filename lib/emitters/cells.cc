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

} // namespace gr::gpudsp::emitters
