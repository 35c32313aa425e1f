// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/group.h"
#include "emitters/trains.h"

namespace gr::gpudsp::emitters {
namespace {

/// The times from the pulse before `time`, and to the one after it.
std::pair<double, double> gaps_around(const series& times, double time)
{
    const auto next = std::lower_bound(times.begin(), times.end(), time);
    return { next == times.begin() ? INFINITY : time - next[-1],
             next == times.end() ? INFINITY : *next - time };
}

std::pair<const group*, const group*> by_pace(const group& one, const group& other)
{
    return one.interval < other.interval ? std::pair(&one, &other)
                                         : std::pair(&other, &one);
}

bool are_near(estimate one, estimate other, double leeway)
{
    return std::abs(one.centre - other.centre) <=
           6 * (one.spread + other.spread) + leeway;
}

bool sends_amid(const group& guest, const group& host)
{
    const double longest = 4 * quantile(intervals_of(host.times), 0.9);
    return share_of(thinned(guest.times), [&](double time) {
               const auto [before, after] = gaps_around(host.times, time);
               return before + after < longest;
           }) > 0.1;
}

bool leaves_no_room(series intervals)
{
    // The oldest pulses may be recalled from long ago.
    intervals.erase(intervals.begin(), intervals.begin() + size_of(intervals) / 8);
    const double usual = quantile(intervals, 0.75);
    double silent = 0;
    for (const double interval : intervals)
        silent += interval > 6 * usual ? interval : 0;
    const double doubled = 1.75 * quantile(intervals, 0.25);
    return silent < 0.1 * usual * size_of(intervals) &&
           share_of(intervals, [&](double interval) { return interval > doubled; }) < 0.3;
}

} // namespace

group::group(const sightings& all, members own, bool timed)
    : pulses(std::move(own)),
      times(column(all, pulses, &sighting::time)),
      frequency(robust_estimate(column(all, thinned(pulses), &sighting::frequency))),
      width(robust_estimate(column(all, thinned(pulses), &sighting::width))),
      tick(all[pulses.back()].tick),
      time_step(all[pulses.back()].time_step),
      is_timed(timed)
{
    const series intervals = intervals_of(times);
    interval = median(intervals);
    short_interval = quantile(intervals, 0.2);
    is_steady = timed && leaves_no_room(intervals);
}

bool have_one_width(const group& one, const group& other)
{
    return std::abs(one.width.centre - other.width.centre) <=
           0.05 * one.width.centre + 1.5 * one.tick;
}

bool could_be_siblings(const group& one, const group& other)
{
    return have_one_width(one, other) &&
           std::abs(one.frequency.centre - other.frequency.centre) >
               one.frequency.spread + other.frequency.spread;
}

bool share_a_channel(const group& one, const group& other)
{
    return are_near(one.frequency, other.frequency,
                    0.2 / std::min(one.width.centre, other.width.centre));
}

bool abut(const group& one, const group& other)
{
    return share_a_channel(one, other) &&
           are_near(one.width, other.width, 1.5 * one.tick);
}

bool are_concurrent(const group& one, const group& other)
{
    return sends_amid(one, other) || sends_amid(other, one);
}

bool take_turns(const group& one, const group& other, double clearance)
{
    const auto [dense, sparse] = by_pace(one, other);
    int amid = 0;
    int close = 0;
    for (const double time : thinned(sparse->times, 127)) {
        const auto [before, after] = gaps_around(dense->times, time);
        amid += std::min(before, after) < 2 * dense->interval ? 1 : 0;
        close += std::min(before, after) < clearance * dense->short_interval ? 1 : 0;
    }
    return close * 20 < amid;
}

bool are_in_step(const group& one, const group& other)
{
    const auto [dense, sparse] = by_pace(one, other);
    const double ratio = sparse->interval / dense->interval;
    if (dense->is_steady &&
        !(std::abs(ratio / std::rint(ratio) - 1) < 0.08 && ratio < 4.5))
        return false;
    series offsets;
    for (const double time : thinned(sparse->times, 24))
        if (const auto [before, after] = gaps_around(dense->times, time);
            std::isfinite(before + after))
            offsets.push_back(after);
    return offsets.size() >= 4 &&
           robust_estimate(offsets).spread < 0.13 * dense->interval;
}

bool have_one_pace(const group& one, const group& other, double tolerance)
{
    return std::abs(one.interval / other.interval - 1) < tolerance;
}

bool could_be_channels(const std::vector<const group*>& steady, const group& hopper)
{
    if (steady.empty())
        return true;
    const auto unevenness = [](const group& some) {
        const series intervals = intervals_of(some.times);
        return quantile(intervals, 0.7) - quantile(intervals, 0.1);
    };
    if (unevenness(hopper) <
        0.02 * hopper.interval + 1.5 * unevenness(*steady.front()) + hopper.time_step)
        return is_evenly_paced(hopper.times);
    // A stagger with a channel for each level.
    return steady.size() >= 3 && is_evenly_paced(hopper.times) &&
           std::all_of(steady.begin(), steady.end(), [&](const group* next) {
               return have_one_pace(*next, *steady.front(), 0.1);
           });
}

bool hands_over(const group& first, const group& next)
{
    const auto [before, after] = gaps_around(next.times, first.times.back());
    return before > 6 * first.interval && after < 6 * first.interval;
}

} // namespace gr::gpudsp::emitters
