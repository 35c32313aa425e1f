// SPDX-License-Identifier: GPL-3.0-or-later
#include "spectral/window_design.h"

#include "spectral/windows.h"

#include <algorithm>
#include <numeric>

namespace gr::gpudsp {
namespace {

// The inverse amplifies rounding errors by the root of the best coverage over a sample's.
constexpr double least_coverage = 1e-8;
constexpr double least_tail_coverage = 4e-4;

/// The squares of the taps from `first` on, a hop apart.
double coverage_from(const std::vector<float>& window, std::size_t first, int64_t hop)
{
    double sum = 0;
    for (std::size_t tap = first; tap < window.size(); tap += hop)
        sum += double{ window[tap] } * window[tap];
    return sum;
}

void add_inverse(window_design& design,
                 const std::vector<float>& window,
                 int64_t hop,
                 int parts)
{
    const auto size = static_cast<int64_t>(window.size());
    std::vector<double> coverage(hop);
    for (int64_t place = 0; place < hop; ++place)
        coverage[place] = coverage_from(window, place, hop);
    const auto [least, most] = std::minmax_element(coverage.begin(), coverage.end());
    design.invertible = *least > least_coverage * *most;
    if (!design.invertible)
        return;

    for (int64_t tap = 0; tap < size; ++tap) {
        const double weight = window[tap] / coverage[tap % hop];
        auto& weights = design.weights.values;
        auto& shares = design.shares.values;
        weights.insert(weights.end(), parts, static_cast<float>(weight / size));
        shares.insert(shares.end(), parts, static_cast<float>(weight * window[tap]));
    }
    for (int64_t tail = hop - 1; tail >= 0; --tail) {
        const int64_t tap = size / 2 + tail;
        if (coverage_from(window, tap, hop) <
            std::min(least_tail_coverage * *most, coverage[tap % hop] / 2))
            design.longest_tail = tail;
    }
}

std::shared_ptr<const window_design>
make_design(const window_shape& shape, int taps, int size, int64_t hop, int parts)
{
    auto window = window_taps(shape, taps);
    window.insert(window.begin(), (size - taps) / 2, 0);
    window.resize(size);

    auto design = std::make_shared<window_design>();
    for (const float tap : window)
        design->analysis.values.insert(design->analysis.values.end(), parts, tap);
    design->sum = std::accumulate(window.begin(), window.end(), 0.0);
    design->longest_tail = hop;
    if (hop <= size)
        add_inverse(*design, window, hop, parts);
    return design;
}

} // namespace

std::shared_ptr<const window_design>
window_design::of(const window_shape& shape, int taps, int size, int64_t hop, int parts)
{
    constexpr std::size_t most_kept = 32;
    auto key = std::tuple(shape.name, shape.numbers, taps, size, hop, parts);
    static std::mutex mutex;
    static auto* const kept =
        new std::map<decltype(key), std::shared_ptr<const window_design>>;
    const std::lock_guard lock(mutex);
    if (const auto found = kept->find(key); found != kept->end())
        return found->second;
    if (kept->size() == most_kept)
        kept->clear();
    return kept->emplace(std::move(key), make_design(shape, taps, size, hop, parts))
        .first->second;
}

} // namespace gr::gpudsp
