// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/recurrences.h"

namespace gr::gpudsp::emitters {
namespace {

/// How much denser than by chance the lags of a peak lie.
constexpr double least_contrast = 2.5;

/// Widens a run of sorted lags to the whole of its peak.
recurrence peak_around(const series& lags, int low, int high, double least_spread)
{
    recurrence peak{};
    for (int round = 0; round < 8; ++round) {
        const int count = high - low;
        const double quartiles = lags[high - 1 - count / 4] - lags[low + count / 4];
        peak = { lags[low + count / 2], std::max(quartiles / 1.349, least_spread),
                 static_cast<double>(count) };
        const auto place_of = [&](double spreads) {
            const double lag = peak.lag + spreads * peak.spread;
            return static_cast<int>(std::lower_bound(lags.begin(), lags.end(), lag) -
                                    lags.begin());
        };
        const int wider_low = std::min(low, place_of(-3.2));
        const int wider_high = std::max(high, place_of(3.2));
        if (wider_high - wider_low == count)
            break;
        low = wider_low;
        high = wider_high;
    }
    return peak;
}

} // namespace

std::vector<recurrence>
recurrences_of(const series& times, double tick, recurrence_search search)
{
    const int count = size_of(times);
    const int orders = std::min(search.orders, count / 2);
    const int anchors = std::min(search.anchors, count - orders);
    if (orders < 1 || anchors < 3)
        return {};
    series lags, spans;
    lags.reserve(anchors * orders);
    for (int anchor = 0; anchor < anchors; ++anchor) {
        for (int order = 1; order <= orders; ++order)
            lags.push_back(times[anchor + order] - times[anchor]);
        spans.push_back(lags.back());
    }
    sort_rising(lags);
    const double spacing = median(spans) / orders;
    if (!(spacing > 0))
        return {};

    const int run = std::max(2, static_cast<int>(search.least_share * anchors));
    const double sharp = spacing * run / anchors / least_contrast;
    // Times may be whole samples, which makes a peak look sharper than it is.
    const double least_spread = std::max(0.55 * tick, (tick > 0 ? 1e-5 : 6e-4) * spacing);
    const auto extent = [&](int low) { return lags[low + run] - lags[low]; };
    std::vector<recurrence> peaks;
    for (int low = 0; low + run < size_of(lags); ++low) {
        if (extent(low) > sharp)
            continue;
        int best = low;
        for (; low + run < size_of(lags) && low <= best + run && extent(low) <= sharp;
             ++low)
            if (extent(low) < extent(best))
                best = low;
        recurrence peak = peak_around(lags, best, best + run + 1, least_spread);
        peak.share /= anchors;
        // A sharp peak may stand on the flank of a broad one.
        const bool is_new = peaks.empty() ||
                            peak.lag > peaks.back().lag + 3 * peaks.back().spread ||
                            peak.spread < 0.3 * peaks.back().spread;
        if (is_new && peak.lag > 4 * peak.spread)
            peaks.push_back(peak);
        low = best + run;
    }
    return peaks;
}

} // namespace gr::gpudsp::emitters
