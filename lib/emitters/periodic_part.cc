// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/periodic_part.h"
#include <optional>

namespace gr::gpudsp::emitters {
namespace {

constexpr int probe_pulses = 224;

/// Multiples of a period make chains too, so the shortest with long chains wins.
std::optional<recurrence> best_link(const series& probe, double tick, int least)
{
    std::optional<recurrence> best;
    double most_evidence = 0;
    int tries = 0;
    auto peaks = recurrences_of(probe, tick, { 128, 20, 0.12 });
    // Wide jitter makes no peak to speak of.
    if (const estimate usual = robust_estimate(intervals_of(probe));
        peaks.empty() && usual.spread < 0.45 * usual.centre)
        peaks.push_back({ usual.centre, std::max(0.1 * usual.centre, tick), 1 });
    // Sharp trains are the safest to take first.
    const double sharp = sharp_spread(intervals_of(probe), tick);
    std::stable_partition(peaks.begin(), peaks.end(),
                          [&](const recurrence& peak) { return peak.spread < sharp; });
    double strongest = 0;
    for (const recurrence& peak : peaks)
        if ((peak.spread < sharp) == (peaks.front().spread < sharp))
            strongest = std::max(strongest, peak.share);
    for (const recurrence& peak : peaks) {
        // After the first few, only the strongest are worth a look.
        tries += peak.share < 0.4 * strongest ? 0 : 1;
        if (peak.share < (tries > 3 ? 0.85 : 0.4) * strongest || tries > 10)
            continue;
        const chains found = chains_of(probe, peak, least);
        if (found.fill < 0.45)
            continue;
        const double span = probe[found.places.back()] - probe[found.places.front()];
        const double length = static_cast<double>(size_of(found.places)) / found.count;
        if (found.fill > 0.6 && length > std::min(20.0, 0.4 * span / peak.lag))
            return peak;
        if (found.evidence > 1.2 * most_evidence) {
            most_evidence = found.evidence;
            best = peak;
        }
    }
    return best;
}

} // namespace

double sharp_spread(const series& intervals, double tick)
{
    return 0.015 * median(intervals) + tick;
}

chains periodic_part(const series& times, double tick, int least)
{
    const int probed = std::min(size_of(times), probe_pulses);
    const int spare = size_of(times) - probed;
    for (const int first : { spare / 2, spare }) {
        const series probe(times.begin() + first, times.begin() + first + probed);
        if (auto link = best_link(probe, tick, least)) {
            // Chance lags widen a peak that is broad already.
            for (int round = 0; round < 2 && link->spread > 0.03 * link->lag + tick;
                 ++round)
                if (const chains trial = chains_of(probe, *link, least); trial.fill > 0)
                    link = { trial.link.lag,
                             std::max(trial.link.spread, 0.5 * link->spread),
                             link->share };
            chains found = chains_of(times, *link, least);
            found.link.spread = link->spread;
            return found;
        }
        if (spare < 2 * probed)
            break;
    }
    return {};
}

} // namespace gr::gpudsp::emitters
