// SPDX-License-Identifier: GPL-3.0-or-later
#include "iq/on_cuda.cuh"
#include "pulse/group_steps.h"
#include "pulse/measure_steps.h"
#include "pulse/spectrum_steps.h"

#include <cub/block/block_reduce.cuh>

namespace gr::gpudsp {
namespace {

template <class T>
__device__ T from_opposite_lane(const T& value, int distance)
{
    uint32_t words[sizeof(T) / 4];
    memcpy(words, &value, sizeof(T));
    GPUDSP_UNROLL
    for (uint32_t& word : words)
        word = __shfl_xor_sync(all_lanes, word, distance);
    T other;
    memcpy(&other, words, sizeof(T));
    return other;
}

/// The loops over one pulse, shared by a warp or by a block.
template <class Reader, int Threads>
struct cuda_meter {
    Reader reader;

    template <class Step>
    static void launch(stream& queue, int64_t count, const Step& step)
    {
        cuda_launcher::groups<Threads>(queue, 0, count, step);
    }

    static __device__ int rank() { return static_cast<int>(threadIdx.x) % Threads; }
    static __device__ bool leads() { return rank() == 0; }

    /// Every thread gets the result.
    template <class T, class Combine>
    static __device__ T combined(T value, Combine combine)
    {
        if constexpr (Threads == lane_count) {
            GPUDSP_UNROLL
            for (int distance = lane_count / 2; distance > 0; distance /= 2)
                value = combine(value, from_opposite_lane(value, distance));
        } else {
            using reducer = cub::BlockReduce<T, Threads>;
            __shared__ typename reducer::TempStorage scratch;
            __shared__ cub::Uninitialized<T> result;
            value = reducer(scratch).Reduce(value, combine);
            if (leads())
                result.Alias() = value;
            __syncthreads();
            value = result.Alias();
            __syncthreads();
        }
        return value;
    }

    __device__ level_sums fill_frame(const pulse_span& pulse, cfloat* frame, int size) const
    {
        level_sums sums{};
#pragma unroll 4
        for (int k = rank(); k < size; k += Threads) {
            const cfloat stored =
                k < pulse.width ? reader.inside(pulse.first + k) : cfloat{ NAN, NAN };
            const cfloat sample = pulse.clean(stored);
            frame[k] = sample;
            if (is_finite_power(power_of(stored))) {
                const float power = power_of(sample);
                sums = { sums.magnitude + sqrtf(power), sums.power + power,
                         fmaxf(sums.largest_part, fmaxf(fabsf(stored.re), fabsf(stored.im))),
                         sums.count + 1 };
            }
        }
        return combined(sums, [](level_sums a, level_sums b) {
            return level_sums{ a.magnitude + b.magnitude, a.power + b.power,
                               fmaxf(a.largest_part, b.largest_part), a.count + b.count };
        });
    }

    __device__ spectrum_peak find_peak(const cfloat* spectrum, int size) const
    {
        const auto higher = [](spectrum_peak a, spectrum_peak b) {
            const bool second = b.power > a.power || (b.power == a.power && b.bin < a.bin);
            return spectrum_peak{ second ? b.power : a.power, second ? b.bin : a.bin,
                                  a.total + b.total };
        };
        spectrum_peak peak{};
#pragma unroll 4
        for (int bin = rank(); bin < size; bin += Threads) {
            const float power = power_of(spectrum[bin]);
            peak = higher(peak, { power, bin, power });
        }
        return combined(peak, higher);
    }

    __device__ band_extent find_extent(const cfloat* spectrum, int size, float level) const
    {
        band_extent extent;
#pragma unroll 4
        for (int bin = rank(); bin < size; bin += Threads)
            if (power_of(spectrum[bin]) >= level)
                extent.include(bin, size);
        return combined(extent, [](band_extent a, band_extent b) {
            return band_extent{ min(a.low_first, b.low_first), max(a.low_last, b.low_last),
                                min(a.high_first, b.high_first),
                                max(a.high_last, b.high_last) };
        });
    }

    __device__ side_levels sides(const pulse_span& pulse, uint32_t phase_step) const
    {
        // The mixed-down pulse is summed under a half cycle of cosine and one of sine.
        // Integer phase wraps exactly, however long the pulse is.
        const float half_cycle_step = pi / static_cast<float>(pulse.width);
        float4 sums{};
#pragma unroll 4
        for (int k = rank(); k < pulse.width; k += Threads) {
            const cfloat x = pulse.clean(reader.inside(pulse.first + k));
            const auto phase = static_cast<float>(static_cast<int>(phase_step * k));
            float s;
            float c;
            __sincosf(phase * (2 * pi * 0x1p-32F), &s, &c);
            const cfloat mixed{ x.re * c + x.im * s, x.im * c - x.re * s };
            __sincosf(half_cycle_step * static_cast<float>(k), &s, &c);
            sums = { sums.x + mixed.re * c, sums.y + mixed.im * c, sums.z + mixed.re * s,
                     sums.w + mixed.im * s };
        }
        sums = combined(sums, [](float4 a, float4 b) {
            return float4{ a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w };
        });
        return { sqrtf(power_of({ sums.x - sums.w, sums.y + sums.z })),
                 sqrtf(power_of({ sums.x + sums.w, sums.y - sums.z })) };
    }
};

} // namespace

template <>
struct meters<on_cuda> {
    template <class Reader, class Action>
    static void with(const Reader& reader, int order, Action&& action)
    {
        if (order <= 10)
            action(cuda_meter<Reader, lane_count>{ reader });
        else if (order <= 14)
            action(cuda_meter<Reader, 128>{ reader });
        else
            action(cuda_meter<Reader, 1024>{ reader });
    }
};

template struct analyser_loops<on_cuda>;

} // namespace gr::gpudsp
