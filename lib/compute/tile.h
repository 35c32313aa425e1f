// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// More that a team of lanes can do; see lanes.h.

#include "compute/lanes.h"

namespace gr::gpudsp {

// A straight loop is unrolled, so that the arrays it indexes can live in registers. A
// rolled one never is, so that a large body exists once.
#ifdef __CUDACC__
#define GPUDSP_STRAIGHT GPUDSP_UNROLL
#define GPUDSP_ROLLED _Pragma("unroll 1")
#else
#define GPUDSP_STRAIGHT _Pragma("GCC unroll 64")
#define GPUDSP_ROLLED _Pragma("GCC unroll 1")
#endif

/// A square of values that a team writes by rows and reads by columns, or the reverse.
struct lane_tile {
    static constexpr int stride = lane_count + 1; ///< spreads a column over memory banks

    int at[lane_count][stride];
};

/// Base of a step that declares GPUDSP_TEAM_TILES.
struct uses_tiles {
};

#ifdef __CUDACC__

/// Loads that a lane should start before it uses the first, to hide memory's latency.
constexpr int loads_in_flight = 8;

/// Teams in a CUDA block of a step that uses tiles.
constexpr int tiled_teams = 4;

/// Declares an array of the team's own tiles.
#define GPUDSP_TEAM_TILES(name, count)                                                   \
    __shared__ lane_tile name##_of_each_team[tiled_teams][count];                        \
    lane_tile* const name = name##_of_each_team[threadIdx.x / lane_count]

/// Makes what each lane has written to a tile visible to the others.
GPUDSP_STEP void meet_lanes() { __syncwarp(); }

/// Reads memory that the running step does not write.
template <class T>
GPUDSP_STEP T read_only(const T* address)
{
    return __ldg(address);
}

GPUDSP_STEP cfloat read_only(const cfloat* address)
{
    const float2 value = __ldg(reinterpret_cast<const float2*>(address));
    return { value.x, value.y };
}

GPUDSP_STEP void write(cfloat* address, cfloat value) { *address = value; }

/// Shares out the indices below `count`. No call may touch what another one writes.
template <class Action>
GPUDSP_STEP void share_out(int count, Action action)
{
#pragma unroll 8
    for (int index = this_lane(); index < count; index += lane_count)
        action(index);
}

/// each_lane() for a range of lanes, none of which touches what another writes.
template <class Action>
GPUDSP_STEP void lanes_from_to(int first, int end, Action action)
{
    if ((first <= 0 || this_lane() >= first) && (end >= lane_count || this_lane() < end))
        action(this_lane());
}

#else

constexpr int loads_in_flight = 1;

#define GPUDSP_TEAM_TILES(name, count) lane_tile name[count]

inline void meet_lanes() {}

template <class T>
inline T read_only(const T* address)
{
    return *address;
}

// Part by part, since the compiler does not vectorise a copy of the whole.
inline cfloat read_only(const cfloat* address) { return { address->re, address->im }; }

inline void write(cfloat* address, cfloat value)
{
    address->re = value.re;
    address->im = value.im;
}

template <class Action>
inline void share_out(int count, Action action)
{
#ifndef __clang__
#pragma GCC ivdep
#endif
    GPUDSP_ROLLED
    for (int index = 0; index < count; ++index)
        action(index);
}

template <class Action>
inline void lanes_from_to(int first, int end, Action action)
{
    first = greater(first, 0);
    if (first == 0 && end >= lane_count)
        share_out(lane_count, action);
    else
        share_out(lesser(end, lane_count) - first,
                  [&](int index) { action(first + index); });
}

#endif

template <class Action>
GPUDSP_STEP void lanes_apart(Action action)
{
    lanes_from_to(0, lane_count, action);
}

} // namespace gr::gpudsp
