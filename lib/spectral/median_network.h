// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Sliding medians by comparison networks, on values in registers.
//
// The windows of Size neighbouring outputs have a core in common, and only the core's
// middle Size values can be any of their medians. Each half of the outputs shares Size /
// 2 more values, which leave Size / 2 candidates, and so on down to one.

#include "compute/tile.h"

#include <climits>
#include <utility>

namespace gr::gpudsp::median {

/// The bits of a magnitude. They sort as it does, with NaN highest.
using key = int;

GPUDSP_STEP void order(key& low, key& high)
{
    const key least = lesser(low, high);
    high = greater(low, high);
    low = least;
}

/// Calls `compare` with the pairs of Batcher's odd-even merge sort.
template <class Compare>
GPUDSP_STEP constexpr void each_sorting_pair(int count, Compare&& compare)
{
    for (int run = 1; run < count; run *= 2)
        for (int gap = run; gap > 0; gap /= 2)
            for (int low = 0; low + gap < count; ++low) {
                const bool same_merge = (low ^ (low + gap)) < 2 * run;
                if (same_merge && ((low & gap) == 0) == (gap == run))
                    compare(low, low + gap);
            }
}

struct pair_list {
    static constexpr int most = 400;

    int low[most] = {};
    int high[most] = {};
    int count = 0;

    GPUDSP_STEP constexpr void operator()(int first, int second)
    {
        low[count] = first;
        high[count++] = second;
    }
};

GPUDSP_STEP constexpr pair_list sorting_pairs(int count)
{
    pair_list pairs;
    each_sorting_pair(count, pairs);
    return pairs;
}

template <int Low, int High>
GPUDSP_STEP void order_at(key* values)
{
    order(values[Low], values[High]);
}

template <int Size, int... Pair>
GPUDSP_STEP void sort_by([[maybe_unused]] key* values,
                         std::integer_sequence<int, Pair...>)
{
    [[maybe_unused]] constexpr pair_list pairs = sorting_pairs(Size);
    // A list and not a fold, which clang limits to 256 terms.
    [[maybe_unused]] const int in_order[] = {
        0, (order_at<pairs.low[Pair], pairs.high[Pair]>(values), 0)...
    };
}

template <int Size>
GPUDSP_STEP void sort(key* values)
{
    sort_by<Size>(values, std::make_integer_sequence<int, sorting_pairs(Size).count>());
}

/// Sorts values that rise and then fall, or any rotation of such.
template <int Size>
GPUDSP_STEP void sort_bitonic([[maybe_unused]] key* values)
{
    if constexpr (Size > 1) {
        GPUDSP_STRAIGHT
        for (int i = 0; i < Size / 2; ++i)
            order(values[i], values[i + Size / 2]);
        sort_bitonic<Size / 2>(values);
        sort_bitonic<Size / 2>(values + Size / 2);
    }
}

/// Over the two halves of rising candidates, and falling extra values, this gives the
/// middle third of them all in bitonic order.
GPUDSP_STEP key middle_of(key low, key extra, key high)
{
    return lesser(greater(low, extra), high);
}

/// The sorted middle of 2 * Size sorted candidates and Size more values.
template <int Size>
GPUDSP_STEP void narrow(const key* candidates, const key* more, key* middle)
{
    key extra[Size];
    GPUDSP_STRAIGHT
    for (int i = 0; i < Size; ++i)
        extra[i] = more[i];
    sort<Size>(extra);
    GPUDSP_STRAIGHT
    for (int i = 0; i < Size; ++i)
        middle[i] = middle_of(candidates[i], extra[Size - 1 - i], candidates[Size + i]);
    sort_bitonic<Size>(middle);
}

/// Writes Size medians, Stride apart. `before` and `after` are the Size - 1 values on
/// either side of the core.
template <int Size, int Stride>
GPUDSP_STEP void resolve(const key* candidates,
                         [[maybe_unused]] const key* before,
                         [[maybe_unused]] const key* after,
                         key* medians)
{
    if constexpr (Size == 1) {
        *medians = *candidates;
    } else {
        constexpr int half = Size / 2;
        key middle[half];
        narrow<half>(candidates, before + half - 1, middle);
        resolve<half, Stride>(middle, before, after, medians);
        narrow<half>(candidates, after, middle);
        resolve<half, Stride>(middle, before + half, after + half,
                              medians + half * Stride);
    }
}

/// Fills a core up with extremes that leave its middle as it is. `count` is even.
template <int Size>
GPUDSP_STEP void pad(key* core, int count)
{
    GPUDSP_STRAIGHT
    for (int i = 0; i < Size; i += 2) {
        const int past = (count - 1 - i) >> 31; // a branch would stop the vectoriser
        core[i] = lesser(core[i], INT_MAX ^ past);
        core[i + 1] = greater(core[i + 1], INT_MIN ^ past);
    }
}

} // namespace gr::gpudsp::median
