// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What code needs in order to compile for both the host and the GPU.

#include <cfloat>
#include <cmath>
#include <cstdint>

// GPUDSP_HD code runs anywhere. GPUDSP_STEP code runs only inside a launched step: on the
// GPU when a .cu file includes it, and on the CPU otherwise.
#ifdef __CUDACC__
#define GPUDSP_HD __host__ __device__ __forceinline__
#define GPUDSP_STEP __device__ __forceinline__
#else
#define GPUDSP_HD inline
#define GPUDSP_STEP inline
#endif

#ifdef __CUDA_ARCH__
#define GPUDSP_UNROLL _Pragma("unroll")
#else
#define GPUDSP_UNROLL
#endif

namespace gr::gpudsp {

using std::int64_t;
using std::uint32_t;
using std::uint64_t;

/// Layout of std::complex<float>, cufftComplex and fftwf_complex.
struct alignas(8) cfloat {
    float re;
    float im;
};

GPUDSP_HD cfloat operator-(cfloat a, cfloat b) { return { a.re - b.re, a.im - b.im }; }
GPUDSP_HD cfloat operator+(cfloat a, cfloat b) { return { a.re + b.re, a.im + b.im }; }

GPUDSP_HD cfloat operator*(cfloat a, cfloat b)
{
    return { a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re };
}

GPUDSP_HD cfloat conjugate(cfloat x) { return { x.re, -x.im }; }
GPUDSP_HD float power_of(cfloat x) { return x.re * x.re + x.im * x.im; }

/// Whether a power, which is never negative, is neither NaN nor infinite.
GPUDSP_HD bool is_finite_power(float power) { return power <= FLT_MAX; }

// By value, since device code cannot refer to a host constant. A NaN `b` is ignored.
template <class T>
GPUDSP_HD T lesser(T a, T b)
{
    return b < a ? b : a;
}

template <class T>
GPUDSP_HD T greater(T a, T b)
{
    return b > a ? b : a;
}

GPUDSP_HD constexpr int64_t ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }
GPUDSP_HD constexpr int64_t round_up(int64_t a, int64_t b) { return ceil_div(a, b) * b; }

GPUDSP_HD int count_bits(uint32_t bits)
{
#ifdef __CUDA_ARCH__
    return __popc(bits);
#else
    return __builtin_popcount(bits);
#endif
}

/// Index of the lowest set bit, of which there must be one.
GPUDSP_HD int lowest_bit(uint64_t bits)
{
#ifdef __CUDA_ARCH__
    return __ffsll(static_cast<long long>(bits)) - 1;
#else
    return __builtin_ctzll(bits);
#endif
}

/// Likewise, of the highest.
GPUDSP_HD int highest_bit(uint32_t bits)
{
#ifdef __CUDA_ARCH__
    return 31 - __clz(static_cast<int>(bits));
#else
    return 31 - __builtin_clz(bits);
#endif
}

/// The smallest order with 2^order >= count.
GPUDSP_HD int ceil_log2(int64_t count)
{
    if (count <= 1)
        return 0;
#ifdef __CUDA_ARCH__
    return 64 - __clzll(count - 1);
#else
    return 64 - __builtin_clzll(count - 1);
#endif
}

/// The lowest run of set bits.
template <class Bits>
GPUDSP_HD Bits lowest_run(Bits bits)
{
    return bits & ~(bits + (bits & (~bits + 1)));
}

} // namespace gr::gpudsp
