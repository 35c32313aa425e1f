// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/rhythm.h"
#include "emitters/frames.h"
#include <bitset>
#include <optional>

namespace gr::gpudsp::emitters {
namespace {

constexpr int most_levels = 96;

/// The intervals that span no missed pulse, if they are all much alike.
estimate single_interval(const series& intervals)
{
    estimate single{ quantile(intervals, 0.2), 0 };
    for (int round = 0; round < 3; ++round) {
        series near;
        std::copy_if(intervals.begin(), intervals.end(), std::back_inserter(near),
                     [&](double interval) {
                         return std::abs(interval - single.centre) < 0.5 * single.centre;
                     });
        single = robust_estimate(near);
    }
    return single;
}

/// Counts each interval as so many of `expected(index)`, if it lies within `tolerance`
/// of one of them. Returns those that are one PRI, with NaN for the others.
template <class Expected>
series
count_periods(const series& intervals, Expected expected, double tolerance, rhythm& found)
{
    series singles(intervals.size(), NAN);
    series known;
    for (int index = 0; index < size_of(intervals); ++index) {
        const double ratio = intervals[index] / expected(index);
        if (!(ratio >= 0.5 && ratio < most_missed_in_a_row + 1.5))
            continue;
        const int periods = static_cast<int>(std::lrint(ratio));
        const double error = ratio - periods;
        if (error * error > tolerance * tolerance * periods)
            continue;
        found.missed += periods - 1;
        found.periods += periods;
        found.seconds += intervals[index];
        if (periods == 1)
            known.push_back(singles[index] = intervals[index]);
    }
    if (!known.empty()) {
        // The very extremes may be due to a pulse of another emitter.
        const auto low = known.begin() + size_of(known) / 200;
        const auto high = known.end() - 1 - size_of(known) / 200;
        std::nth_element(known.begin(), low, known.end());
        found.shortest = *low;
        std::nth_element(low, high, known.end());
        found.longest = *high;
    }
    return singles;
}

/// The time from one rise through the middle of the range to the next.
double slide_period(const series& times, const series& singles, const rhythm& slide)
{
    const double range = slide.longest - slide.shortest;
    series rises;
    bool was_low = false;
    for (int index = 0; index < size_of(singles); ++index) {
        if (singles[index] < slide.shortest + 0.3 * range)
            was_low = true;
        else if (singles[index] > slide.shortest + 0.6 * range &&
                 std::exchange(was_low, false))
            rises.push_back(times[index]);
    }
    series periods = intervals_of(rises);
    const double usual = median(periods);
    periods.erase(
        std::remove_if(periods.begin(), periods.end(),
                       [&](double period) { return std::abs(period / usual - 1) > 0.3; }),
        periods.end());
    return periods.empty() ? NAN : mean_of(periods);
}

/// A slide does, unlike an emitter that dwells on a few PRIs.
bool fills_range(const series& singles, const rhythm& slide)
{
    std::bitset<16> filled;
    for (const double single : singles)
        if (const double share =
                (single - slide.shortest) / (slide.longest - slide.shortest);
            share >= 0 && share < 1)
            filled.set(static_cast<std::size_t>(share * filled.size()));
    return filled.count() >= 11;
}

/// Gaps of a whole number of PRIs are no missed pulses if they come like clockwork.
std::optional<rhythm> in_groups(const series& times, double tick, estimate single)
{
    for (const double least_gap : { 4.5, 2.5, 1.5 }) {
        series starts;
        for (int index = 1; index < size_of(times); ++index)
            if (const double gap = (times[index] - times[index - 1]) / single.centre;
                gap > least_gap && gap < most_missed_in_a_row + 1.5)
                starts.push_back(times[index]);
        const series frames = intervals_of(starts);
        const double frame = median(frames);
        if (frames.size() < 5 || share_of(frames, [&](double own) {
                                     return std::abs(own - frame) < 0.1 * single.centre;
                                 }) < 0.6)
            continue;
        const double spread =
            std::max({ single.spread, 0.55 * tick, 1e-5 * single.centre });
        if (framing groups = in_frames(times, tick, { frame, spread, 1 });
            groups.is_whole() && groups.found.kind == pri_pattern::staggered)
            return groups.found;
    }
    return {};
}

/// A slide whose levels do not repeat, or are too many to list. Its kind is unknown if
/// the PRI only switches now and then.
std::optional<rhythm> drifting(const series& times, const series& intervals)
{
    series steps = intervals_of(intervals);
    for (double& step : steps)
        step = std::abs(step);
    const double step = median(steps);
    if (size_of(steps) < 12 || !(step < 0.25 * robust_estimate(intervals).spread))
        return {};
    // The least of a few neighbours spans no missed pulse. At a slide's return, the
    // neighbours on one side are at its other end.
    const auto expected = [&](int index) {
        const auto here = intervals.begin() + index;
        const double before = *std::min_element(here - std::min(index, 3), here + 1);
        const double after =
            *std::min_element(here, here + std::min(size_of(intervals) - index, 4));
        const bool is_at_end = index < 3 || index + 3 >= size_of(intervals);
        return is_at_end ? std::min(before, after) : std::max(before, after);
    };
    rhythm found;
    const series singles = count_periods(intervals, expected, 0.3, found);
    if (!fills_range(singles, found))
        return rhythm{};
    found.kind = pri_pattern::sliding;
    found.frame = slide_period(times, singles, found);
    return found;
}

std::optional<rhythm>
around_one_pri(const series& intervals, estimate single, pri_pattern kind)
{
    rhythm found;
    const double tolerance = std::max(0.02, 5 * single.spread / single.centre);
    count_periods(
        intervals, [&](int) { return single.centre; }, tolerance, found);
    const double unexplained = share_of(intervals, [&](double interval) {
        const double ratio = interval / single.centre;
        return ratio < 0.5 ||
               (ratio < 4.5 && std::abs(ratio - std::rint(ratio)) > 2 * tolerance);
    });
    if (unexplained > 0.1 || found.periods < 3 || found.missed > 0.6 * found.periods)
        return {};
    found.kind = kind;
    if (kind == pri_pattern::fixed) {
        found.shortest = found.longest = found.seconds / found.periods;
        found.levels = { found.shortest };
    }
    return found;
}

} // namespace

rhythm rhythm_of(const series& times, double tick, const rhythm& earlier)
{
    if (times.size() < 4)
        return {};
    const series intervals = intervals_of(times);
    const estimate single = single_interval(intervals);
    const bool is_steady = single.spread <= std::max(0.004 * single.centre, 1.5 * tick);
    if (!std::isnan(earlier.frame_spread))
        if (framing same =
                in_frames(times, tick, { earlier.frame, earlier.frame_spread, 1 });
            same.found.kind == earlier.kind)
            return same.found;

    if (const auto groups = is_steady ? in_groups(times, tick, single) : std::nullopt)
        return *groups;
    std::optional<rhythm> plain;
    if (is_steady)
        plain = around_one_pri(intervals, single, pri_pattern::fixed);
    if (!plain)
        plain = drifting(times, intervals);
    if (!plain && !is_steady && single.spread < 0.25 * single.centre && times.size() >= 8)
        plain = around_one_pri(intervals, single, pri_pattern::jittered);
    // The search for a frame is slow, so it is made only if it may change the verdict.
    const bool is_as_before =
        plain && plain->kind == earlier.kind && std::isnan(earlier.frame_spread);
    const double precision = std::max(3e-4 * single.centre, 3 * tick);
    const bool is_exact =
        plain && plain->missed < 0.16 * plain->periods &&
        share_of(intervals, [&](double interval) {
            const double periods = std::min(std::rint(interval / single.centre), 5.0);
            return std::abs(interval - periods * single.centre) > precision;
        }) < 0.005;
    if ((is_as_before || is_exact) && plain->kind != pri_pattern::unknown)
        return *plain;
    framing framed = best_frame(times, tick, 2 * most_stagger_levels);
    const bool is_staggered = framed.found.kind != pri_pattern::unknown;
    if (!framed.is_whole() || (!is_staggered && !is_steady))
        if (framing longer = best_frame(times, tick, most_levels);
            longer.share > framed.share - 0.02)
            framed = std::move(longer);
    // A few long frames may agree by chance.
    const bool is_doubtful = plain &&
                             size_of(framed.found.levels) > most_stagger_levels &&
                             framed.found.kind == pri_pattern::staggered &&
                             times.back() - times.front() < 6 * framed.found.frame;
    return framed.found.kind == pri_pattern::unknown || is_doubtful
               ? plain.value_or(rhythm{})
               : framed.found;
}

} // namespace gr::gpudsp::emitters
