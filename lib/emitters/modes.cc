// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/modes.h"

namespace gr::gpudsp::emitters {
namespace {

constexpr int finest_run = 3;

/// Density is judged by the extent of runs of so many values.
class mode_finder
{
public:
    mode_finder(const series& sorted, double resolution)
        : d_values(sorted), d_resolution(resolution)
    {
    }

    /// Long runs show shallow valleys, and short ones show small peaks.
    void split(stretch part, int run, std::vector<stretch>& modes) const
    {
        if (run < finest_run) {
            modes.push_back(trimmed(part));
            return;
        }
        for (const int cut : valleys(part, run)) {
            split({ part.begin, cut }, run / 2, modes);
            part.begin = cut;
        }
        split(part, run / 2, modes);
    }

private:
    double extent(int first, int run) const
    {
        return d_values[first + run] - d_values[first] + d_resolution;
    }

    std::vector<int> valleys(stretch part, int run) const
    {
        std::vector<int> cuts;
        if (part.size() < 2 * run + 2)
            return cuts;
        const double chances = std::log(static_cast<double>(part.size()) / run);
        const double depth =
            std::max(3.1, std::exp(2.1 * std::sqrt((5 + 2 * chances) / (run - 0.75))));
        double peak = INFINITY;
        double valley = 0;
        int valley_at = 0;
        const int last = part.end - 1 - run;
        for (int next = part.begin; next < last + run / 2; next += run / 2) {
            const int first = std::min(next, last);
            const double here = extent(first, run);
            if (valley > depth * std::max(peak, here)) {
                const int cut = widest_gap(valley_at, run);
                if (cuts.empty() || cut > cuts.back())
                    cuts.push_back(cut);
                peak = INFINITY;
            }
            if (here < peak) {
                peak = here;
                valley = 0;
            } else if (here > valley) {
                valley = here;
                valley_at = first;
            }
        }
        return cuts;
    }

    int widest_gap(int first, int run) const
    {
        int widest = first;
        for (int index = first; index < first + run; ++index)
            if (extent(index, 1) > extent(widest, 1))
                widest = index;
        return widest + 1;
    }

    /// The core reaches about two standard deviations from the peak, and the result six.
    stretch trimmed(stretch part) const
    {
        const int run = std::max(finest_run, static_cast<int>(std::sqrt(part.size())));
        if (part.size() <= run + 1)
            return part;
        int low = part.begin;
        for (int first = part.begin; first + run < part.end; ++first)
            if (extent(first, run) < extent(low, run))
                low = first;
        series extents;
        for (int first = part.begin; first + run < part.end; first += run / 2)
            extents.push_back(extent(first, run));
        // On a dense background the core must end sooner.
        const double peak = extent(low, run) * (1 + 6.0 / run);
        const double sparse =
            std::clamp(std::sqrt(peak * quantile(extents, 0.8)),
                       std::min(2.5 + 24.0 / run, 8.0) * peak, 8 * peak);
        int high = low;
        while (low > part.begin && extent(low - 1, run) <= sparse)
            --low;
        while (high + run + 1 < part.end && extent(high + 1, run) <= sparse)
            ++high;
        const int core = high + run - low;
        const double centre = d_values[low + core / 2];
        const double reach =
            2.5 * extent(low + core / 8, core - 2 * (core / 8)) + 0.5 * d_resolution;
        const auto first = d_values.begin();
        return { static_cast<int>(std::lower_bound(first + part.begin, first + part.end,
                                                   centre - reach) -
                                  first),
                 static_cast<int>(std::upper_bound(first + part.begin, first + part.end,
                                                   centre + reach) -
                                  first) };
    }

    const series& d_values;
    double d_resolution;
};

} // namespace

std::vector<stretch> modes_of(const series& sorted, double resolution)
{
    std::vector<stretch> modes;
    if (!sorted.empty())
        mode_finder(sorted, resolution)
            .split({ 0, size_of(sorted) }, finest_run << 5, modes);
    return modes;
}

} // namespace gr::gpudsp::emitters
