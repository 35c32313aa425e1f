// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Loops over a range of indices that a team's lanes share. All lanes get each result.

#include "compute/lanes.h"

#include <numeric>

namespace gr::gpudsp {

/// What any lane wrote before this, all may read after it.
GPUDSP_STEP void lanes_meet()
{
#ifdef __CUDACC__
    __syncwarp();
#endif
}

/// Calls `action(lane, index)`.
template <class Action>
GPUDSP_STEP void share_out(int first, int end, Action action)
{
    for (; first + lane_count <= end; first += lane_count)
        each_lane([&](int lane) { action(lane, first + lane); });
    each_lane([&](int lane) {
        if (first + lane < end)
            action(lane, first + lane);
    });
}

template <class Action>
GPUDSP_STEP void each_in(int first, int end, Action action)
{
    share_out(first, end, [&](int, int index) { action(index); });
}

template <class T, int Count>
struct totals {
    T values[Count];
};

/// `terms(index, out)` puts an index's `Count` terms in the array `out`.
template <class T, int Count, class Terms>
GPUDSP_STEP totals<T, Count> sums_in(int first, int end, Terms terms)
{
    lanes<T> sums[Count]{};
    share_out(first, end, [&](int lane, int index) {
        T own[Count];
        terms(index, own);
        GPUDSP_UNROLL
        for (int k = 0; k < Count; ++k)
            sums[k][lane] += own[k];
    });
    totals<T, Count> result;
    GPUDSP_UNROLL
    for (int k = 0; k < Count; ++k)
        result.values[k] = fold_lanes(sums[k], [](T a, T b) { return a + b; });
    return result;
}

template <class Term>
GPUDSP_STEP auto sum_in(int first, int end, Term term)
{
    return sums_in<decltype(term(0)), 1>(
               first, end, [&](int index, auto& out) { out[0] = term(index); })
        .values[0];
}

/// At least 0.
template <class Value>
GPUDSP_STEP float greatest_in(int first, int end, Value value)
{
    lanes<float> most{};
    share_out(first, end, [&](int lane, int index) {
        most[lane] = greater(most[lane], value(index));
    });
    return greatest_over(all_lanes, [&](int lane) { return most[lane]; });
}

/// Adds to each value all those before it.
GPUDSP_STEP void accumulate_in_place(double* values, int count)
{
#ifdef __CUDACC__
    double before = 0;
    for (int index = this_lane(); index - this_lane() < count; index += lane_count) {
        double sum = index < count ? values[index] : 0;
        GPUDSP_UNROLL
        for (int distance = 1; distance < lane_count; distance *= 2) {
            const double earlier = __shfl_up_sync(all_lanes, sum, distance);
            sum += this_lane() >= distance ? earlier : 0;
        }
        if (index < count)
            values[index] = before + sum;
        before += __shfl_sync(all_lanes, sum, lane_count - 1);
    }
    lanes_meet();
#else
    std::partial_sum(values, values + count, values);
#endif
}

/// Least squares of values against their indices. The sums are about the means.
struct line_fit {
    double count;
    double mean;
    double xx;
    double xy;
    double yy;

    GPUDSP_STEP double slope() const { return xy / xx; }

    /// The sum of the squares that the line leaves.
    GPUDSP_STEP double scatter() const { return yy - xy * slope(); }
};

/// For a range that is not empty.
template <class Value>
GPUDSP_STEP line_fit fit_line(int first, int end, Value value)
{
    const double count = end - first;
    const double middle = first + (count - 1) / 2;
    const double origin = value(first);
    const auto sums = sums_in<double, 3>(first, end, [&](int k, auto& term) {
        term[0] = value(k) - origin;
        term[1] = term[0] * (k - middle);
        term[2] = term[0] * term[0];
    });
    const double mean = sums.values[0] / count;
    return { count, origin + mean, count * (count * count - 1) / 12, sums.values[1],
             sums.values[2] - mean * sums.values[0] };
}

} // namespace gr::gpudsp
