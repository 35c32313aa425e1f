// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/places.h"

namespace gr::gpudsp::emitters {
namespace {

/// Lays some frames over each other, and returns the places where most have a pulse.
series overlaid(const series& times, double frame, double spread)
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

series longest_burst(const series& times, double pause)
{
    auto best = std::pair(times.begin(), times.begin());
    for (auto first = times.begin(), end = first; first != times.end(); first = end) {
        do
            ++end;
        while (end != times.end() && *end - end[-1] < pause);
        if (end - first > best.second - best.first)
            best = { first, end };
    }
    return { best.first, best.second };
}

struct nearest {
    double place; ///< counted on through the frames
    double error;
};

nearest nearest_place(const series& places, double time)
{
    const double frame = places.back() - places.front();
    const double frames = std::floor((time - places.front()) / frame);
    const double phase = time - frames * frame;
    auto near = std::lower_bound(places.begin() + 1, places.end() - 1, phase);
    near -= phase - near[-1] < *near - phase ? 1 : 0;
    return { frames * (size_of(places) - 1) + static_cast<double>(near - places.begin()),
             std::abs(phase - *near) };
}

/// The start of the frames that suits some pulses. It stays unless another is far better.
double
fitted_origin(const series& some, const series& places, double origin, double reach)
{
    const auto misfit = [&](double start) {
        double sum = 0;
        for (const double time : some)
            sum += std::min(nearest_place(places, time - start).error, reach);
        return sum;
    };
    double least = misfit(origin) - 2 * reach;
    for (int index = 0; least > 0 && index + 1 < size_of(places); ++index) {
        const double start = some.front() - places[index];
        if (const double own = misfit(start); own < least) {
            least = own;
            origin = start;
        }
    }
    return origin;
}

} // namespace

series places_in(const series& times, double frame, double spread)
{
    series of_all = overlaid(times, frame, spread);
    const series burst = longest_burst(times, 2 * frame);
    if (burst.size() == times.size())
        return of_all;
    // Bursts that keep their phase add evidence, and others add false places.
    const series of_burst = overlaid(burst, frame, spread);
    const bool has_false_places =
        !of_burst.empty() && (size_of(of_all) - 1) * 4 > (size_of(of_burst) - 1) * 5;
    return of_all.empty() || has_false_places ? of_burst : of_all;
}

void count_places(const series& times, const series& places, double spread, rhythm& found)
{
    const int count = size_of(places) - 1;
    const int ahead = count + 6;
    const double reach = 4 * spread;
    const auto is_in_run = [](double step) { return step <= most_missed_in_a_row + 1; };
    double origin = times.front();
    double previous = NAN;
    int next_fit = 0; // so that pulses which fit nowhere stay cheap
    for (int index = 0; index < size_of(times); ++index) {
        nearest near = nearest_place(places, times[index] - origin);
        if (!is_in_run(near.place - previous) ||
            (near.error > reach && index >= next_fit)) {
            next_fit = std::min(index + ahead, size_of(times));
            const series some(times.begin() + index, times.begin() + next_fit);
            const double fitted = fitted_origin(some, places, origin, reach);
            if (fitted != std::exchange(origin, fitted)) {
                near = nearest_place(places, times[index] - origin);
                previous = NAN;
            }
        }
        const double step = near.place - std::exchange(previous, near.place);
        if (step >= 1 && is_in_run(step)) {
            found.missed += static_cast<int>(step) - 1;
            found.periods += step;
        }
    }
    found.seconds = found.periods * (places.back() - places.front()) / count;
}

} // namespace gr::gpudsp::emitters
