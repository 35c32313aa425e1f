// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/rhythm.h"
#include "emitters/recurrences.h"
#include <numeric>

namespace gr::gpudsp::emitters {
namespace {

/// After a longer silence the emitter was off or turned away, and has missed nothing.
constexpr int most_missed_in_a_row = 15;
constexpr int most_stagger_levels = 8;
constexpr int most_levels = 96;

double mean_of(const series& values)
{
    return std::accumulate(values.begin(), values.end(), 0.0) / size_of(values);
}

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

/// Pairs each pulse with the next at its place in the frame. The result has the mean
/// frame, and the share of the pulses that have such a successor.
recurrence measured(const series& times, recurrence frame)
{
    int paired = 0;
    int able = 0;
    double frames = 0;
    double seconds = 0;
    auto next = times.begin();
    for (const double time : times) {
        while (next != times.end() && *next < time + frame.lag - 5 * frame.spread)
            ++next;
        auto later = next;
        for (int step = 1; step <= 5; ++step) {
            const double due = time + step * frame.lag;
            const double tolerance = (4 + step) * frame.spread;
            if (step > 1)
                later = std::lower_bound(later, times.end(), due - tolerance);
            if (later == times.end())
                break;
            const bool is_there = *later <= due + tolerance;
            able += is_there || step == 5 ? 1 : 0;
            if (is_there) {
                frames += step;
                seconds += *later - time;
                ++paired;
                break;
            }
        }
    }
    return { seconds / frames, frame.spread,
             static_cast<double>(paired) / std::max(able, 1) };
}

/// Lays some frames over each other, and returns the places where most have a pulse, from
/// the first pulse on. The last is the first again.
series places_in(const series& times, double frame, double spread)
{
    constexpr int most_frames = 16;
    series phases;
    int frames = 0;
    for (auto first = times.begin(); first != times.end() && frames < most_frames;
         ++frames) {
        const double start =
            times.front() + frame * std::floor((*first - times.front()) / frame);
        do
            phases.push_back(*first++ - start);
        while (first != times.end() && *first < start + frame);
    }
    sort_rising(phases);
    // Begin after a gap, so that no place lies across the frame's end.
    series gaps = intervals_of(phases);
    gaps.push_back(phases.front() + frame - phases.back());
    const auto begin = std::max_element(gaps.begin(), gaps.end()) - gaps.begin() + 1;
    std::for_each(phases.begin(), phases.begin() + begin,
                  [&](double& phase) { phase += frame; });
    std::rotate(phases.begin(), phases.begin() + begin, phases.end());

    std::vector<series> places;
    std::size_t fullest = 0;
    for (const double phase : phases) {
        if (places.empty() || phase - places.back().back() > 4 * spread)
            places.emplace_back();
        places.back().push_back(phase);
        fullest = std::max(fullest, places.back().size());
    }
    series centres;
    std::size_t placed = 0;
    for (const series& place : places)
        if (place.size() * 4 > fullest) {
            centres.push_back(mean_of(place));
            placed += place.size();
        }
    if (fullest < 3 || static_cast<int>(fullest) > frames + 2 ||
        placed * 5 < phases.size() * 4)
        return {};
    centres.push_back(centres.front() + frame);
    return centres;
}

/// Counts the places that lie between each pulse and the next.
void count_places(const series& times, const series& places, rhythm& found)
{
    const int count = size_of(places) - 1;
    const double frame = places.back() - places.front();
    double previous = NAN;
    for (const double time : times) {
        const double since = time - times.front() - places.front();
        const double frames = std::floor(since / frame);
        const double phase = places.front() + since - frames * frame;
        auto near = std::lower_bound(places.begin() + 1, places.end() - 1, phase);
        near -= phase - near[-1] < *near - phase ? 1 : 0;
        const double place = frames * count + static_cast<double>(near - places.begin());
        const double step = place - std::exchange(previous, place);
        if (step >= 1 && step <= most_missed_in_a_row + 1) {
            found.missed += static_cast<int>(step) - 1;
            found.periods += step;
        }
    }
    found.seconds = found.periods * frame / count;
}

/// One round of `levels`, which may hold several, with the shortest first.
series one_round(const series& levels, double tolerance)
{
    const int count = size_of(levels);
    int length = 1;
    const auto are_equal = [&](double one, double other) {
        return std::abs(one - other) < tolerance;
    };
    while (count % length != 0 ||
           !std::equal(levels.begin() + length, levels.end(), levels.begin(), are_equal))
        ++length;
    series round(length);
    for (int index = 0; index < count; ++index)
        round[index % length] += levels[index] * length / count;
    std::rotate(round.begin(), std::min_element(round.begin(), round.end()), round.end());
    return round;
}

/// Whether the levels go up once and down once, and seldom stay.
bool is_slide(const series& levels)
{
    const auto [least, most] = std::minmax_element(levels.begin(), levels.end());
    const double range = *most - *least;
    series steps = intervals_of(levels);
    steps.push_back(levels.front() - levels.back());
    for (double& step : steps)
        step = std::abs(step);
    return size_of(levels) > most_stagger_levels &&
           mean_of(steps) * size_of(steps) < 2.3 * range &&
           median(steps) * size_of(steps) > 0.25 * range;
}

/// A rhythm of frames, with the share of the pulses that it accounts for. Its kind is
/// unknown if a frame has only one level.
struct framing {
    rhythm found;
    double share = 0;

    bool is_whole() const { return share > 0.97; }
};

framing in_frames(const series& times, double tick, recurrence frame)
{
    frame = measured(times, frame);
    const series places =
        frame.share > 0.7 ? places_in(times, frame.lag, frame.spread) : series();
    if (places.empty())
        return {};
    rhythm found;
    const series levels = intervals_of(places);
    // Steps of a slow slide are each within any tolerance.
    found.levels =
        is_slide(levels) ? one_round(levels, 0) : one_round(levels, 3 * frame.spread);
    found.shortest = found.levels.front();
    found.longest = *std::max_element(found.levels.begin(), found.levels.end());
    if (found.longest - found.shortest < 4 * frame.spread)
        return { {}, frame.share };
    if (frame.spread > 0.04 * found.shortest + tick)
        return {};
    found.kind = is_slide(found.levels) ? pri_pattern::sliding : pri_pattern::staggered;
    found.frame = frame.lag * size_of(found.levels) / size_of(levels);
    found.frame_spread = frame.spread;
    count_places(times, places, found);
    return { found, frame.share };
}

/// The shortest frame that is about as sharp, and as complete, as any.
framing best_frame(const series& times, double tick, int orders)
{
    auto peaks = recurrences_of(times, tick, { 96, orders, 0.4 });
    double sharpest = INFINITY;
    double fullest = 0;
    for (const recurrence& peak : peaks) {
        sharpest = std::min(sharpest, peak.spread);
        fullest = std::max(fullest, std::min(peak.share, 1.0));
    }
    framing best;
    int tries = 12;
    for (const recurrence& peak : peaks) {
        if (peak.spread > 2.5 * sharpest || peak.share < std::max(0.5, 0.78 * fullest))
            continue;
        if (framing next = in_frames(times, tick, peak); next.share > best.share + 0.02)
            best = std::move(next);
        if (best.is_whole() || --tries == 0)
            break;
    }
    return best;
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

/// A slide whose levels do not repeat, or are too many to list.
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
    if (is_as_before || is_exact)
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
