// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Thirty-two values that are worked on together: a warp on the GPU, an array on the CPU.
// Code written with these runs on both and, since sums are taken in the same order, gives
// the same bits. All lanes must reach every call together.

#include "compute/portable.h"

#include <algorithm>
#include <type_traits>

namespace gr::gpudsp {

constexpr int lane_count = 32;
using lane_mask = uint32_t;
constexpr lane_mask all_lanes = ~lane_mask{ 0 };

GPUDSP_STEP bool has_lane(lane_mask mask, int lane) { return ((mask >> lane) & 1U) != 0; }

#ifdef __CUDACC__

__device__ inline int this_lane() { return static_cast<int>(threadIdx.x) % lane_count; }

template <class T>
struct lanes {
    T own;

    /// Only for the lane that per_lane() or each_lane() passed in.
    __device__ T& operator[](int) { return own; }
    __device__ const T& operator[](int) const { return own; }

    /// Any lane's value.
    __device__ T of(int lane) const
    {
        if constexpr (std::is_pointer_v<T>)
            return reinterpret_cast<T>(
                __shfl_sync(all_lanes, reinterpret_cast<uint64_t>(own), lane));
        else
            return __shfl_sync(all_lanes, own, lane);
    }
};

template <class Action>
GPUDSP_STEP void each_lane(Action action)
{
    action(this_lane());
}

template <class Test>
GPUDSP_STEP lane_mask lanes_where(Test test)
{
    return __ballot_sync(all_lanes, test(this_lane()));
}

template <class T, class Combine>
GPUDSP_STEP T fold_lanes(lanes<T> values, Combine combine)
{
    GPUDSP_UNROLL
    for (int step = lane_count / 2; step > 0; step /= 2)
        values.own = combine(values.own, __shfl_xor_sync(all_lanes, values.own, step));
    return values.own;
}

/// Each lane's neighbour, and `edge` for the lane that has none.
template <class T>
GPUDSP_STEP lanes<T> from_lane_before(const lanes<T>& values, T edge)
{
    const T moved = __shfl_up_sync(all_lanes, values.own, 1);
    return { this_lane() == 0 ? edge : moved };
}

template <class T>
GPUDSP_STEP lanes<T> from_lane_after(const lanes<T>& values, T edge)
{
    const T moved = __shfl_down_sync(all_lanes, values.own, 1);
    return { this_lane() == lane_count - 1 ? edge : moved };
}

/// The value of the lane `By` further on, round the end.
template <int By, class T>
GPUDSP_STEP lanes<T> rotated(const lanes<T>& values)
{
    return { values.of((this_lane() + By) % lane_count) };
}

/// Runs `action` once for all lanes.
template <class Action>
GPUDSP_STEP void once(Action action)
{
    if (this_lane() == 0)
        action();
}

/// Adds to a counter that other teams share, and returns its value before.
GPUDSP_STEP int reserve_slots(int* counter, int count)
{
    lanes<int> before{ this_lane() == 0 ? atomicAdd(counter, count) : 0 };
    return before.of(0);
}

#else

template <class T>
struct lanes {
    T all[lane_count];

    T& operator[](int lane) { return all[lane]; }
    const T& operator[](int lane) const { return all[lane]; }
    T of(int lane) const { return all[lane]; }
};

template <class Action>
inline void each_lane(Action action)
{
    for (int lane = 0; lane < lane_count; ++lane)
        action(lane);
}

/// Each lane's own bit. Compilers vectorise a look-up here, but not a shift by the lane.
inline constexpr auto lane_bits = [] {
    lanes<lane_mask> bits{};
    for (int lane = 0; lane < lane_count; ++lane)
        bits.all[lane] = lane_mask{ 1 } << lane;
    return bits;
}();

template <class Test>
inline lane_mask lanes_where(Test test)
{
    lane_mask mask = 0;
    each_lane([&](int lane) { mask |= test(lane) ? lane_bits[lane] : 0; });
    return mask;
}

template <int Step = lane_count / 2, class T, class Combine>
inline T fold_lanes(lanes<T> values, Combine combine)
{
    for (int lane = 0; lane < Step; ++lane)
        values[lane] = combine(values[lane], values[lane + Step]);
    if constexpr (Step > 1)
        return fold_lanes<Step / 2>(values, combine);
    return values[0];
}

template <class T>
inline lanes<T> from_lane_before(const lanes<T>& values, T edge)
{
    lanes<T> moved;
    moved[0] = edge;
    std::copy_n(values.all, lane_count - 1, moved.all + 1);
    return moved;
}

template <class T>
inline lanes<T> from_lane_after(const lanes<T>& values, T edge)
{
    lanes<T> moved;
    std::copy_n(values.all + 1, lane_count - 1, moved.all);
    moved[lane_count - 1] = edge;
    return moved;
}

template <int By, class T>
inline lanes<T> rotated(const lanes<T>& values)
{
    lanes<T> moved;
    std::copy_n(values.all + By, lane_count - By, moved.all);
    std::copy_n(values.all, By, moved.all + lane_count - By);
    return moved;
}

template <class Action>
inline void once(Action action)
{
    action();
}

inline int reserve_slots(int* counter, int count)
{
    *counter += count;
    return *counter - count;
}

#endif

/// A bit for each of `Count` items that one thread holds.
template <int Count, class Test>
GPUDSP_STEP uint32_t bits_where(Test test)
{
    uint32_t bits = 0;
#ifdef __CUDACC__
#pragma unroll
    for (int k = 0; k < Count; ++k)
        bits |= test(k) ? 1U << k : 0;
#else
#pragma GCC unroll 1 // or it is unrolled before it can be vectorised
    for (int k = 0; k < Count; ++k)
        bits |= test(k) ? lane_bits[k] : 0;
#endif
    return bits;
}

template <class Value>
GPUDSP_STEP auto per_lane(Value value)
{
    lanes<decltype(value(0))> result;
    each_lane([&](int lane) { result[lane] = value(lane); });
    return result;
}

/// `value` in the lanes of `mask`, and `otherwise` in the rest.
template <class Value>
GPUDSP_STEP lanes<float> masked(lane_mask mask, float otherwise, Value value)
{
    return per_lane([&](int lane) {
        const float own = value(lane);
#ifdef __CUDACC__
        return has_lane(mask, lane) ? own : otherwise;
#else
        return (mask & lane_bits[lane]) != 0 ? own : otherwise;
#endif
    });
}

template <class Value>
GPUDSP_STEP float sum_over(lane_mask mask, Value value)
{
    return fold_lanes(masked(mask, 0, value), [](float a, float b) { return a + b; });
}

template <class Value>
GPUDSP_STEP float mean_over(lane_mask mask, Value value)
{
    return sum_over(mask, value) / static_cast<float>(count_bits(mask));
}

/// For values that are neither negative nor NaN.
template <class Value>
GPUDSP_STEP float greatest_over(lane_mask mask, Value value)
{
    const auto values = masked(mask, 0, value);
#if __CUDA_ARCH__ >= 800
    return __uint_as_float(__reduce_max_sync(all_lanes, __float_as_uint(values.own)));
#else
    return fold_lanes(values, [](float a, float b) { return greater(a, b); });
#endif
}

/// For values that are neither negative nor NaN.
template <class Value>
GPUDSP_STEP float least_over(lane_mask mask, Value value)
{
    const auto values = masked(mask, INFINITY, value);
#if __CUDA_ARCH__ >= 800
    return __uint_as_float(__reduce_min_sync(all_lanes, __float_as_uint(values.own)));
#else
    return fold_lanes(values, [](float a, float b) { return lesser(a, b); });
#endif
}

/// The lane of `mask` whose value is the `rank`th lowest, counted from 1.
GPUDSP_STEP int lane_ranked(const lanes<float>& values, lane_mask mask, int rank)
{
    int found = lowest_bit(mask);
    for (; rank > 0; --rank) {
        const float least = least_over(mask, [&](int lane) { return values[lane]; });
        const lane_mask ties =
            mask & lanes_where([&](int lane) { return values[lane] == least; });
        if (ties == 0)
            break;
        found = lowest_bit(ties);
        mask &= ~(lane_mask{ 1 } << found);
    }
    return found;
}

/// That lane's value.
GPUDSP_STEP float ranked(const lanes<float>& values, lane_mask mask, int rank)
{
    return values.of(lane_ranked(values, mask, rank));
}

GPUDSP_STEP lane_mask lanes_between(const lanes<float>& values, float least, float most)
{
    return lanes_where([&](int i) { return values[i] >= least && values[i] <= most; });
}

} // namespace gr::gpudsp
