// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/chains.h"
#include <array>

namespace gr::gpudsp::emitters {
namespace {

constexpr int most_steps = 5;
constexpr double cost_of_miss = 1.7;
constexpr double gate = 5.5;
constexpr int most_in_gate = 6;

/// Weak pulses are timed worse, so the tails are longer than a Gaussian's.
double cost_of_error(double spreads)
{
    const double size = std::abs(spreads);
    return size < 2 ? 0.5 * size * size : 1.5 * size - 1;
}

struct node {
    double score = 0;
    int parent = -1;
    int steps = 0;
};

/// For each pulse, the likeliest chain that ends in it.
std::vector<node> best_paths(const series& times, recurrence link)
{
    const int count = size_of(times);
    std::vector<node> nodes(count);
    std::array<int, most_steps + 1> first{};
    std::array<double, most_steps + 1> spread{}, gain{};
    for (int steps = 1; steps <= most_steps; ++steps)
        spread[steps] = link.spread * std::sqrt(0.5 + 0.5 * steps);
    for (int index = 0; index < count; ++index) {
        if (index % 128 == 0) {
            // Chance links are as common as pulses are hereabouts.
            const int end = std::min(index + 96, count);
            const double spacing =
                quantile(intervals_of(series(times.begin() + std::max(end - 64, 0),
                                             times.begin() + end)),
                         0.6);
            for (int steps = 1; steps <= most_steps; ++steps)
                gain[steps] = std::log(spacing / (2.5 * spread[steps])) -
                              cost_of_miss * (steps - 1);
        }
        node& here = nodes[index];
        for (int steps = 1; steps <= most_steps; ++steps) {
            const double due = times[index] - steps * link.lag;
            const double reach = gate * spread[steps];
            int& low = first[steps];
            while (times[low] < due - reach)
                ++low;
            const int end = std::min(index, low + most_in_gate);
            for (int earlier = low; earlier < end && times[earlier] <= due + reach;
                 ++earlier) {
                const double error = (times[earlier] - due) / spread[steps];
                const double score =
                    nodes[earlier].score + gain[steps] - cost_of_error(error);
                if (score > here.score)
                    here = { score, earlier, steps };
            }
            if (steps == 2 && here.steps == 1)
                break;
        }
    }
    return nodes;
}

} // namespace

chains chains_of(const series& times, recurrence link, int least)
{
    const std::vector<node> nodes = best_paths(times, link);
    // Each pulse passes its chain on to the child that leads furthest.
    series best(nodes.size());
    members heir(nodes.size(), -1);
    for (int index = size_of(nodes) - 1; index >= 0; --index) {
        const node& here = nodes[index];
        best[index] = std::max(best[index], here.score);
        if (here.parent >= 0 &&
            best[index] > std::max(best[here.parent], nodes[here.parent].score)) {
            best[here.parent] = best[index];
            heir[here.parent] = index;
        }
    }

    chains found;
    const double needed = 7 + std::log(size_of(times));
    std::vector<char> is_member(nodes.size());
    series lags;
    members path;
    for (int start = 0; start < size_of(nodes); ++start) {
        const int parent = nodes[start].parent;
        const double evidence = best[start] - nodes[start].score;
        if ((parent >= 0 && heir[parent] == start) || evidence < needed)
            continue;
        path.clear();
        for (int index = start; index >= 0; index = heir[index])
            path.push_back(index);
        const double periods = (times[path.back()] - times[start]) / link.lag;
        const auto direct = std::count_if(path.begin() + 1, path.end(), [&](int index) {
            return nodes[index].steps == 1;
        });
        // A train at a multiple of the lag, or at 3/2 of it, makes a chain of skips.
        if (size_of(path) < std::min(least, 4) || direct < 0.15 * periods)
            continue;
        ++found.count;
        found.evidence += evidence - needed;
        is_member[start] = 1;
        for (std::size_t place = 1; place < path.size(); ++place) {
            is_member[path[place]] = 1;
            if (nodes[path[place]].steps == 1)
                lags.push_back(times[path[place]] - times[path[place - 1]]);
        }
    }
    for (int index = 0; index < size_of(nodes); ++index)
        if (is_member[index] != 0)
            found.places.push_back(index);
    if (size_of(found.places) < least || lags.empty())
        return {};
    found.fill = static_cast<double>(lags.size()) / (size_of(found.places) - found.count);
    const estimate lag = robust_estimate(lags);
    found.link = { lag.centre, lag.spread, link.share };
    return found;
}

} // namespace gr::gpudsp::emitters
