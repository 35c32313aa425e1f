// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/bids.h"
#include <numeric>

namespace gr::gpudsp::emitters {
namespace {

constexpr int most_looks = 32;
constexpr double least_evidence = 1.5;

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

/// The density of a group's own intervals, which has a peak for each level of a stagger.
class pace
{
public:
    pace(const series& intervals, double tick) : d_own(thinned(intervals, 191))
    {
        sort_rising(d_own);
        constexpr int run = 4;
        series extents;
        for (int first = 0; first + run < size_of(d_own); first += run)
            extents.push_back(d_own[first + run] - d_own[first]);
        d_reach = std::fmax(std::fmin(10 * median(extents), 0.1 * shortest()),
                            std::max(2 * tick, 1e-4 * shortest()));
    }

    double shortest() const { return d_own[d_own.size() / 32]; }

    double density(double interval) const
    {
        const auto within = [&](double reach) {
            const auto low =
                std::lower_bound(d_own.begin(), d_own.end(), interval - reach);
            return (std::upper_bound(low, d_own.end(), interval + reach) - low) /
                   (2 * reach * size_of(d_own));
        };
        return 0.9 * within(d_reach) +
               0.1 * within(std::min(5 * d_reach, 0.2 * shortest()));
    }

private:
    series d_own;
    double d_reach;
};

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

field_of_view::field_of_view(const sightings& pulses)
{
    members latest(std::min(size_of(pulses), 512));
    std::iota(latest.begin(), latest.end(), size_of(pulses) - size_of(latest));
    const series frequencies = column(pulses, latest, &sighting::frequency);
    const series widths = column(pulses, latest, &sighting::width);
    band = quantile(frequencies, 1) - quantile(frequencies, 0);
    log_widths = std::fmax(std::log(quantile(widths, 1) / quantile(widths, 0)), 1);

    // Pulses run together as often as the air is busy, unless they are reported apart.
    double busy = 0;
    int apart = 0;
    for (int index = latest.front(); index < latest.back(); ++index) {
        const double gap = pulses[index + 1].time - pulses[index].time;
        busy += std::fmax(pulses[index].width, 0);
        apart += gap < 0.8 * pulses[index].width ? 1 : 0;
    }
    const double duty = busy / (pulses.back().time - pulses[latest.front()].time);
    collision = std::log(apart > 1 ? 0.02 : std::fmin(0.02 + 50 * duty, 4));
}

std::vector<bid> bids_of(const group& owner,
                         const sightings& pulses,
                         const members& strays,
                         field_of_view view)
{
    if (!(owner.interval > 0) || strays.empty())
        return {};
    const pace timing(intervals_of(owner.times), owner.time_step);
    const members some = thinned(owner.pulses);
    const likeness frequency(column(pulses, some, &sighting::frequency), 0, view.band);
    const likeness width(column(pulses, some, &sighting::width), 0.5 * owner.tick,
                         view.log_widths * owner.width.centre);
    const auto looks_of = [&](const sighting& stray) {
        const double tone = frequency.evidence(stray.frequency);
        const double plain = tone + width.evidence(stray.width);
        // A collision lengthens a pulse, and may give it the other's frequency.
        if (!stray.overlaps && !(stray.width > 0.9 * owner.width.centre))
            return plain;
        return std::max(plain, std::max(tone, 0.0) + (stray.overlaps
                                                          ? std::max(view.collision, -1.0)
                                                          : view.collision));
    };

    std::vector<bid> bids;
    const double clearance = 0.75 * timing.shortest();
    const double furthest = 4 * owner.interval;
    auto next = strays.begin();
    const auto look = [&](double from, double to, double before, double after) {
        next = std::partition_point(next, strays.end(),
                                    [&](int stray) { return pulses[stray].time < from; });
        for (int looks = 0;
             next != strays.end() && pulses[*next].time <= to && looks < most_looks;
             ++next, ++looks) {
            const sighting& stray = pulses[*next];
            const auto [worse, better] =
                std::minmax({ timing.density(stray.time - before),
                              timing.density(after - stray.time) });
            if (better == 0)
                continue;
            const double spacing =
                std::min(spacing_near(pulses, strays, next), 10 * owner.interval);
            const bid offer{ *next,
                             std::log(spacing * (worse > 0 ? better : 0.15 * better)) +
                                 looks_of(stray) };
            if (offer.evidence < least_evidence)
                continue;
            if (bids.empty() || stray.time - pulses[bids.back().pulse].time >= clearance)
                bids.push_back(offer);
            else if (offer.evidence > bids.back().evidence)
                bids.back() = offer;
        }
    };
    for (int index = 0; index <= size_of(owner.times); ++index) {
        const double before = index > 0 ? owner.times[index - 1] : -INFINITY;
        const double after = index < size_of(owner.times) ? owner.times[index] : INFINITY;
        if (after - before <= 2.2 * clearance)
            continue;
        // Of a long silence only the ends count, where a scan fades.
        if (after - before > 2 * furthest) {
            look(before + clearance, before + furthest, before, after);
            look(after - furthest, after - clearance, before, after);
        } else {
            look(before + clearance, after - clearance, before, after);
        }
    }
    return bids;
}

} // namespace gr::gpudsp::emitters
