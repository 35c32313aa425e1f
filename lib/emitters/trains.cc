// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/trains.h"
#include "emitters/jittered_pair.h"
#include "emitters/periodic_part.h"

namespace gr::gpudsp::emitters {
namespace {

constexpr int most_trains = 8;

/// Of a long interval: shorter ones do not come from one emitter at an even pace.
constexpr double shortest_even_fraction = 0.475;

/// Of two pulses that are too close, it keeps the one that is better placed.
members evenly_paced(const series& times, const series& intervals)
{
    const double shortest = shortest_even_fraction * quantile(intervals, 0.7);
    const double usual = median(intervals);
    members places{ 0 };
    for (int index = 1; index < size_of(times); ++index) {
        if (times[index] - times[places.back()] >= shortest) {
            places.push_back(index);
        } else if (places.size() > 1 && index + 1 < size_of(times)) {
            const auto misfit = [&](int place) {
                return std::abs(std::remainder(times[place] - times[places.end()[-2]],
                                               usual)) +
                       std::abs(std::remainder(times[index + 1] - times[place], usual));
            };
            if (misfit(index) < misfit(places.back()))
                places.back() = index;
        }
    }
    return places;
}

double share_below(const series& intervals, double fraction)
{
    const double limit = fraction * quantile(intervals, 0.7);
    return share_of(intervals, [&](double interval) { return interval <= limit; });
}

/// A few trains leave fewer long gaps than noise does, whose mean square interval is
/// twice the square of its mean.
bool is_like_noise(const series& intervals)
{
    const double silence = 6 * quantile(intervals, 0.7);
    double count = 0;
    double sum = 0;
    double squares = 0;
    for (const double interval : intervals)
        if (interval < silence) {
            ++count;
            sum += interval;
            squares += interval * interval;
        }
    return squares * count >= 1.68 * sum * sum;
}

/// Pulses that never come close are one emitter's, unless they are wholly made of trains
/// with a PRI each. A wide stagger, or a hopper's channel, has pieces that look periodic.
bool is_one_emitter(const sightings& pulses,
                    const members& all,
                    const std::vector<train>& trains)
{
    int taken = 0;
    int largest = 0;
    for (const train& found : trains) {
        taken += size_of(found.pulses);
        largest = std::max(largest, size_of(found.pulses));
    }
    if (largest == size_of(all))
        return false;
    const double close =
        share_below(intervals_of(column(pulses, all, &sighting::time)), 0.2);
    if (close >= std::min(0.01, 0.1 * (size_of(all) - largest) / size_of(all)))
        return false;
    return taken < 0.92 * size_of(all) ||
           !std::all_of(trains.begin(), trains.end(), [&](const train& found) {
               return size_of(found.pulses) >= convincing_pulses &&
                      is_one_line(column(pulses, found.pulses, &sighting::time));
           });
}

} // namespace

bool is_one_line(const series& times)
{
    const series intervals = intervals_of(times);
    const double pri = quantile(intervals, 0.25);
    return share_of(intervals, [&](double interval) {
               return interval < 6 * pri &&
                      std::abs(interval / pri - std::rint(interval / pri)) > 0.03;
           }) < 0.1;
}

bool is_evenly_paced(const series& times)
{
    return share_below(intervals_of(times), shortest_even_fraction) < 0.03;
}

std::vector<train> train_finder::search(const series& times, double tick, bool is_first)
{
    const series intervals = intervals_of(times);
    const double crowded = share_below(intervals, shortest_even_fraction);
    const bool is_long = size_of(times) >= convincing_pulses;
    // Two emitters that scan may never be heard at once.
    const double silence = 20 * median(intervals);
    const bool has_two_paces =
        d_patience.with_trains > 0 && is_long &&
        *std::max_element(intervals.begin(), intervals.end()) > silence &&
        !is_one_line(times);
    if (crowded < 0.004 && (is_long || is_first) && !has_two_paces)
        return { { evenly_paced(times, intervals), !is_long && is_one_line(times) } };

    const bool is_noisy = is_like_noise(intervals);
    int& tries = is_noisy ? d_patience.with_noise : d_patience.with_trains;
    chains found = tries > 0 ? periodic_part(times, tick, d_least) : chains();
    const bool is_fruitful = size_of(found.places) * 8 > size_of(times) &&
                             found.count * 12 < size_of(found.places);
    if (!found.places.empty() && found.link.spread < sharp_spread(intervals, tick)) {
        tries -= is_fruitful ? 0 : 1;
        return { { std::move(found.places), true } };
    }
    // Unrelated trains cannot keep apart.
    if (d_patience.with_pairs > 0 && !is_noisy && crowded > 0.04 &&
        (found.count > 8 || size_of(found.places) < 0.88 * size_of(times)) &&
        share_below(intervals, 0.3) > 0.02) {
        if (auto pair = jittered_pair(times, tick))
            return { { std::move(pair->front()), true },
                     { std::move(pair->back()), true } };
        --d_patience.with_pairs;
    }
    tries -= is_fruitful ? 0 : 1;
    if (crowded <= 0.08 && is_long)
        return { { evenly_paced(times, intervals), false } };
    return { { std::move(found.places), true } };
}

std::vector<train> train_finder::take_from(members& chosen)
{
    const members all = chosen;
    std::vector<train> trains;
    while (size_of(chosen) >= d_least && size_of(trains) < most_trains) {
        members taken;
        for (train& next : search(column(d_pulses, chosen, &sighting::time),
                                  d_pulses[chosen.back()].time_step, trains.empty())) {
            if (size_of(next.pulses) < d_least)
                continue;
            for (int& place : next.pulses)
                place = chosen[place];
            taken = united(taken, next.pulses);
            trains.push_back(std::move(next));
        }
        if (taken.empty())
            break;
        chosen = without(chosen, taken);
    }
    if (size_of(all) < 3 * convincing_pulses || !is_one_emitter(d_pulses, all, trains))
        return trains;
    chosen.clear();
    return { { all, false } };
}

} // namespace gr::gpudsp::emitters
