// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/adoption.h"

namespace gr::gpudsp::emitters {
namespace {

constexpr int most_looks = 16;
constexpr double least_evidence = 2.5;

/// Judges a value by how near it lies to a group's own, which may fall in many clusters.
class likeness
{
public:
    likeness(series own, double resolution, double range)
        : d_own(std::move(own)), d_resolution(resolution + 1e-4 * range), d_range(range)
    {
        sort_rising(d_own);
    }

    /// In nats, against a value from anywhere in the range.
    double evidence(double value) const
    {
        if (std::isnan(value) || d_own.empty() || !(d_range > 0))
            return 0;
        const auto next = std::lower_bound(d_own.begin(), d_own.end(), value);
        const double distance =
            std::min(next == d_own.end() ? INFINITY : *next - value,
                     next == d_own.begin() ? INFINITY : value - next[-1]);
        const double reach = 2 * distance + d_resolution;
        const auto near = std::upper_bound(next, d_own.end(), value + reach) -
                          std::lower_bound(d_own.begin(), next, value - reach);
        // Errors have long tails, so the density falls with the square of the distance.
        const double extent = d_own.back() - d_own.front() + d_resolution;
        const double density =
            near / (2 * reach * size_of(d_own)) * std::min(1.0, 0.5 * extent / reach);
        return std::log(std::min(density * d_range, 100.0) + 0.02);
    }

private:
    series d_own;
    double d_resolution;
    double d_range;
};

/// When pulses are lacking. Of a long silence only the ends count, where a scan fades.
series vacancies(const series& times, double pri)
{
    series due{ times.front() - pri };
    for (int index = 1; index < size_of(times); ++index) {
        const double gap = times[index] - times[index - 1];
        if (gap > 8.5 * pri) {
            due.insert(due.end(), { times[index - 1] + pri, times[index] - pri });
        } else if (gap > 1.45 * pri) {
            const int slots = std::max(2, static_cast<int>(std::lrint(gap / pri)));
            for (int slot = 1; slot < slots; ++slot)
                due.push_back(times[index - 1] + gap * slot / slots);
        }
    }
    due.push_back(times.back() + pri);
    return due;
}

double spacing_near(const sightings& pulses,
                    const members& strays,
                    members::const_iterator stray)
{
    const auto first = stray - std::min<std::ptrdiff_t>(stray - strays.begin(), 4);
    const auto last = stray + std::min<std::ptrdiff_t>(strays.end() - 1 - stray, 4);
    return first == last ? INFINITY
                         : (pulses[*last].time - pulses[*first].time) /
                               static_cast<double>(last - first);
}

} // namespace

members adopted_by(const group& owner,
                   const sightings& pulses,
                   const members& strays,
                   field_of_view view)
{
    const series intervals = intervals_of(owner.times);
    const estimate pri = robust_estimate(intervals);
    if (!(pri.centre > 0) || strays.empty())
        return {};
    const double spread = std::max({ pri.spread, 0.35 * owner.tick, 1e-4 * pri.centre });
    const members some = thinned(owner.pulses, 127);
    const likeness frequency(column(pulses, some, &sighting::frequency), 0, view.band);
    const likeness width(column(pulses, some, &sighting::width), 0.5 * owner.tick,
                         view.log_widths * owner.width.centre);

    members adopted;
    const double reach = std::min(0.4 * pri.centre, 5 * spread);
    auto next = strays.begin();
    const auto is_before = [&](int stray, double time) {
        return pulses[stray].time < time;
    };
    for (const double due : vacancies(owner.times, pri.centre)) {
        next = std::lower_bound(next, strays.end(), due - reach, is_before);
        int best = -1;
        double most = least_evidence;
        for (int looks = 0;
             next != strays.end() && is_before(*next, due + reach) && looks < most_looks;
             ++next, ++looks) {
            const sighting& pulse = pulses[*next];
            const double error = (pulse.time - due) / spread;
            const double evidence =
                frequency.evidence(pulse.frequency) + width.evidence(pulse.width) +
                std::log(std::min(spacing_near(pulses, strays, next), 10 * pri.centre) /
                         (2.5 * spread)) -
                0.5 * error * error;
            if (evidence > most) {
                most = evidence;
                best = *next;
            }
        }
        if (best >= 0)
            adopted.push_back(best);
    }
    return adopted;
}

} // namespace gr::gpudsp::emitters
