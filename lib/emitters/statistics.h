// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace gr::gpudsp::emitters {

using series = std::vector<double>;

template <class Value>
int size_of(const std::vector<Value>& values)
{
    return static_cast<int>(values.size());
}

inline void sort_rising(series& values)
{
    boost::sort::pdqsort(values.begin(), values.end());
}

/// At most `most` of the values, from all through them.
template <class Value>
std::vector<Value> thinned(const std::vector<Value>& values, std::size_t most = 63)
{
    if (values.size() <= most)
        return values;
    std::vector<Value> sample(most);
    // Steps of the golden ratio fall in with no repeating pattern.
    std::uint32_t place = 0;
    for (Value& value : sample)
        value = values[((place += 0x9E3779B9) * std::uint64_t{ values.size() }) >> 32];
    return sample;
}

/// NaN for no values. Of many, it looks at a sample.
inline double quantile(const series& values, double share)
{
    if (values.empty())
        return NAN;
    series sample = thinned(values, 127);
    const auto nth = sample.begin() + std::lround(share * (sample.size() - 1));
    std::nth_element(sample.begin(), nth, sample.end());
    return *nth;
}

inline double mean_of(const series& values)
{
    return std::accumulate(values.begin(), values.end(), 0.0) / size_of(values);
}

inline double median(const series& values) { return quantile(values, 0.5); }

/// A centre and a standard deviation that outliers do not move.
struct estimate {
    double centre = NAN;
    double spread = NAN;
};

inline estimate robust_estimate(const series& all)
{
    series values = thinned(all, 127);
    const double centre = median(values);
    for (double& value : values)
        value = std::abs(value - centre);
    return { centre, 1.4826 * median(values) };
}

inline series intervals_of(const series& times)
{
    series intervals(std::max(size_of(times) - 1, 0));
    for (std::size_t index = 0; index < intervals.size(); ++index)
        intervals[index] = times[index + 1] - times[index];
    return intervals;
}

template <class Test>
double share_of(const series& values, Test passes)
{
    return static_cast<double>(std::count_if(values.begin(), values.end(), passes)) /
           std::max(size_of(values), 1);
}

} // namespace gr::gpudsp::emitters
