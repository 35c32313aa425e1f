// SPDX-License-Identifier: GPL-3.0-or-later
#include "iq/on_cuda.cuh"
#include "pulse/intrapulse_steps.h"
#include "pulse/measure_steps.h"
#include "pulse/spectrum_steps.h"

#include <cub/block/block_reduce.cuh>

namespace gr::gpudsp {
namespace {

template <class T>
__device__ T from_opposite_lane(const T& value, lane_mask team, int distance)
{
    uint32_t words[sizeof(T) / 4];
    memcpy(words, &value, sizeof(T));
    GPUDSP_UNROLL
    for (uint32_t& word : words)
        word = __shfl_xor_sync(team, word, distance);
    T other;
    memcpy(&other, words, sizeof(T));
    return other;
}

/// A pulse's samples, as the two pieces that the view may hold them in.
template <class Reader>
class pulse_reader
{
public:
    __device__ pulse_reader(const Reader& reader, const pulse_span& pulse)
        : d_view(reader.view),
          d_first(pulse.first),
          d_width(pulse.width),
          d_kept_count(static_cast<int>(
              lesser<int64_t>(greater<int64_t>(d_view.split - d_first, 0), d_width)))
    {
    }

    __device__ cfloat at(int k) const
    {
        return Reader::load((k < d_kept_count ? piece(d_view.kept, d_view.begin)
                                              : piece(d_view.fresh, d_view.split)) +
                            k);
    }

    /// Calls `visit(k, sample)` for every `stride`th sample from `k` on, in order.
    /// Returns the first such index past the pulse.
    template <class Visit>
    __device__ int for_each(int k, int stride, Visit visit) const
    {
        // Few pulses begin in the kept piece.
#pragma unroll 1
        for (; k < d_kept_count; k += stride)
            visit(k, Reader::load(piece(d_view.kept, d_view.begin) + k));

        constexpr int in_flight = 8;
        const sample* fresh = piece(d_view.fresh, d_view.split);
#pragma unroll 1
        for (; k + (in_flight - 1) * stride < d_width; k += in_flight * stride) {
            cfloat loaded[in_flight];
            GPUDSP_UNROLL
            for (int n = 0; n < in_flight; ++n)
                loaded[n] = Reader::load(fresh + k + n * stride);
            GPUDSP_UNROLL
            for (int n = 0; n < in_flight; ++n)
                visit(k + n * stride, loaded[n]);
        }
#pragma unroll 2
        for (; k < d_width; k += stride)
            visit(k, Reader::load(fresh + k));
        return k;
    }

    static __device__ bool is_finite(cfloat stored)
    {
        return std::is_integral_v<typename Reader::part> ||
               is_finite_power(power_of(stored));
    }

private:
    using sample = typename Reader::sample;

    __device__ const sample* piece(const char* data, int64_t begin) const
    {
        return reinterpret_cast<const sample*>(data) + (d_first - begin);
    }

    const sample_view& d_view;
    int64_t d_first;
    int d_width;
    int d_kept_count;
};

/// exp(2 pi i phase / 2^32). Integer phase wraps exactly, however long the pulse is.
__device__ cfloat phasor(uint32_t phase)
{
    cfloat turn;
    sincospif(static_cast<float>(static_cast<int>(phase)) * 0x1p-31F, &turn.im, &turn.re);
    return turn;
}

__device__ cfloat multiply_add(cfloat a, cfloat b, cfloat c)
{
    return { fmaf(a.re, b.re, fmaf(-a.im, b.im, c.re)),
             fmaf(a.re, b.im, fmaf(a.im, b.re, c.im)) };
}

__device__ level_sums add_sums(const level_sums& a, const level_sums& b)
{
    return { a.magnitude + b.magnitude, a.power + b.power,
             fmaxf(a.largest_part, b.largest_part), a.count + b.count };
}

template <class Step>
struct backwards {
    Step step;
    int64_t last;

    __device__ void operator()(int64_t index) const { step(last - index); }
};

/// The loops over one pulse, shared by part of a warp, a warp or a block.
template <class Reader, int Threads>
struct cuda_meter {
    /// Whether one for every pulse, needed or not, costs little.
    static constexpr bool is_light = Threads <= lane_count;

    Reader reader;

    /// cuFFT works forwards, so each pass begins on the frames that are still in cache.
    template <class Step>
    static void launch(stream& queue, int64_t count, const Step& step)
    {
        cuda_launcher::groups<Threads>(queue, 0, count,
                                       backwards<Step>{ step, count - 1 });
    }

    static __device__ int rank() { return static_cast<int>(threadIdx.x) % Threads; }
    static __device__ bool leads() { return rank() == 0; }

    /// Every thread gets the result.
    template <class T, class Combine>
    static __device__ T combined(T value, Combine combine)
    {
        if constexpr (Threads <= lane_count) {
            const lane_mask team = all_lanes >> (lane_count - Threads)
                                                    << (this_lane() - rank());
            GPUDSP_UNROLL
            for (int distance = Threads / 2; distance > 0; distance /= 2)
                value = combine(value, from_opposite_lane(value, team, distance));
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

    __device__ level_sums fill_frame(const pulse_span& pulse,
                                     cfloat* frame,
                                     int size) const
    {
        const pulse_reader<Reader> samples(reader, pulse);
        level_sums sums{};
        const int padded_from =
            samples.for_each(rank(), Threads, [&](int k, cfloat stored) {
                frame[k] = add_sample(pulse, stored, sums);
            });
        for (int k = padded_from; k < size; k += Threads)
            frame[k] = {};
        return combined(sums, [](level_sums a, level_sums b) { return add_sums(a, b); });
    }

    __device__ tone_sums sum_for_tone(const pulse_span& pulse) const
    {
        const pulse_reader<Reader> samples(reader, pulse);
        tone_sums sums{};
        samples.for_each(rank(), Threads, [&](int k, cfloat stored) {
            const cfloat sample = add_sample(pulse, stored, sums.levels);
            const cfloat earlier = samples.at(max(k - 1, 0));
            if (k > 0 && samples.is_finite(earlier))
                sums.turning =
                    multiply_add(sample, conjugate(earlier - pulse.dc), sums.turning);
        });
        return combined(sums, [](tone_sums a, tone_sums b) {
            return tone_sums{ add_sums(a.levels, b.levels), a.turning + b.turning };
        });
    }

    /// Returns the sample as pulse_span::clean() does.
    static __device__ cfloat add_sample(const pulse_span& pulse,
                                        cfloat stored,
                                        level_sums& sums)
    {
        if (!pulse_reader<Reader>::is_finite(stored))
            return {};
        const cfloat sample = stored - pulse.dc;
        const float power = power_of(sample);
        sums = add_sums(
            sums, { sqrtf(power), power, fmaxf(fabsf(stored.re), fabsf(stored.im)), 1 });
        return sample;
    }

    __device__ spectrum_peak find_peak(const cfloat* spectrum, int size) const
    {
        const auto* pairs = reinterpret_cast<const float4*>(spectrum);
        spectrum_peak peak{};
        const auto include = [&](cfloat value, int bin) {
            const float power = power_of(value);
            peak.bin = power > peak.power ? bin : peak.bin;
            peak.power = fmaxf(peak.power, power);
            peak.total += power;
        };
#pragma unroll 4
        for (int k = rank(); k < size / 2; k += Threads) {
            const float4 pair = pairs[k];
            include({ pair.x, pair.y }, 2 * k);
            include({ pair.z, pair.w }, 2 * k + 1);
        }
        return combined(peak, [](spectrum_peak a, spectrum_peak b) {
            const bool second =
                b.power > a.power || (b.power == a.power && b.bin < a.bin);
            return spectrum_peak{ second ? b.power : a.power, second ? b.bin : a.bin,
                                  a.total + b.total };
        });
    }

    __device__ band_extent find_extent(const cfloat* spectrum,
                                       int size,
                                       float level) const
    {
        band_extent extent;
#pragma unroll 4
        for (int bin = rank(); bin < size; bin += Threads)
            extent.include(bin, size, power_of(spectrum[bin]), level);
        return combined(extent, [](band_extent a, band_extent b) {
            return band_extent{ a.low.joined(b.low), a.high.joined(b.high) };
        });
    }

    __device__ side_levels sides(const pulse_span& pulse, uint32_t phase_step) const
    {
        // Horner's rule down each thread's samples, and then one turn to a common phase.
        const pulse_reader<Reader> samples(reader, pulse);
        const uint32_t half_bin = (1U << 31) / pulse.width;
        const uint32_t low_step = phase_step - half_bin;
        const uint32_t high_step = phase_step + half_bin;
        const cfloat low_turn = phasor(low_step * Threads);
        const cfloat high_turn = phasor(high_step * Threads);
        cfloat low{};
        cfloat high{};
        const int k = samples.for_each(rank(), Threads, [&](int, cfloat stored) {
            const cfloat sample =
                samples.is_finite(stored) ? stored - pulse.dc : cfloat{};
            low = multiply_add(low, low_turn, sample);
            high = multiply_add(high, high_turn, sample);
        });
        low = multiply_add(low, phasor(0 - low_step * k), {});
        high = multiply_add(high, phasor(0 - high_step * k), {});
        float4 sums{ low.re, low.im, high.re, high.im };
        sums = combined(sums, [](float4 a, float4 b) {
            return float4{ a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w };
        });
        return { sqrtf(power_of({ sums.x, sums.y })),
                 sqrtf(power_of({ sums.z, sums.w })) };
    }
};

} // namespace

template <class Reader>
constexpr int resident_threads<timing_step<Reader>> = 512;

template <>
constexpr int resident_threads<intrapulse_step> = 512;

template <>
struct meters<on_cuda> {
    template <class Reader, class Action>
    static void with(const Reader& reader, int order, Action&& action)
    {
        if (order <= 9)
            action(cuda_meter<Reader, 8>{ reader });
        else if (order <= 11)
            action(cuda_meter<Reader, lane_count>{ reader });
        else if (order <= 15)
            action(cuda_meter<Reader, 256>{ reader });
        else
            action(cuda_meter<Reader, 1024>{ reader });
    }
};

template struct analyser_loops<on_cuda>;

} // namespace gr::gpudsp
