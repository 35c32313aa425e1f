// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/frames.h"
#include "emitters/places.h"

namespace gr::gpudsp::emitters {
namespace {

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

} // namespace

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
    count_places(times, places, frame.spread, found);
    return { found, frame.share };
}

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

} // namespace gr::gpudsp::emitters
