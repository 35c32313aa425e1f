// SPDX-License-Identifier: GPL-3.0-or-later
// Enough of CUDA for the host compiler to build a kernel whose threads run one by one.
#ifndef __CUDACC_RTC__

#include <cstdint>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// glibc declares its vector versions only under -ffast-math, which would break NaN.
#if defined(__x86_64__) && defined(__GLIBC__) && __GLIBC_MINOR__ >= 35 &&                \
    !defined(__clang__)
#define GPUDSP_VECTORISED extern "C" __attribute__((simd("notinbranch"))) float
GPUDSP_VECTORISED sinf(float) noexcept;
GPUDSP_VECTORISED cosf(float) noexcept;
GPUDSP_VECTORISED expf(float) noexcept;
GPUDSP_VECTORISED logf(float) noexcept;
GPUDSP_VECTORISED log2f(float) noexcept;
GPUDSP_VECTORISED log10f(float) noexcept;
GPUDSP_VECTORISED tanhf(float) noexcept;
GPUDSP_VECTORISED powf(float, float) noexcept;
GPUDSP_VECTORISED atan2f(float, float) noexcept;
#endif

#define __device__
#define __host__
#define __constant__
#define __shared__ static
#define GPUDSP_DYNAMIC
#define GPUDSP_DYNAMIC_PLACE asm("gpudsp_shared")
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __trap() __builtin_trap()
#define assert(condition) ((condition) ? void() : __builtin_trap())

#define GPUDSP_VECTORS(name, type)                                                       \
    struct alignas(2 * sizeof(type)) name##2 { type x, y; };                             \
    struct name##3 { type x, y, z; };                                                    \
    struct name##4 { type x, y, z, w; };                                                 \
    inline name##2 make_##name##2(type x, type y) { return { x, y }; }                   \
    inline name##3 make_##name##3(type x, type y, type z) { return { x, y, z }; }        \
    inline name##4 make_##name##4(type x, type y, type z, type w)                        \
    {                                                                                    \
        return { x, y, z, w };                                                           \
    }
GPUDSP_VECTORS(char, signed char)
GPUDSP_VECTORS(uchar, unsigned char)
GPUDSP_VECTORS(short, short)
GPUDSP_VECTORS(ushort, unsigned short)
GPUDSP_VECTORS(int, int)
GPUDSP_VECTORS(uint, unsigned)
GPUDSP_VECTORS(float, float)
GPUDSP_VECTORS(double, double)
using dim3 = uint3;

// Each user of a kernel loads a copy of its own, so these need not be thread-local.
static uint3 threadIdx, blockIdx, blockDim, gridDim;
constexpr int warpSize = 32;
alignas(64) char gpudsp_shared[1 << 18];

template <class To, class From>
To gpudsp_same_bits(From from)
{
    To to;
    memcpy(&to, &from, sizeof(to));
    return to;
}

#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __fmaf_rn fmaf
#define __fsqrt_rn sqrtf
#define __fdividef(a, b) (float(a) / float(b))
#define __saturatef(a) fminf(fmaxf(a, 0.0F), 1.0F)
#define __float2int_rn(a) int(rintf(a))
#define __float_as_int gpudsp_same_bits<int, float>
#define __float_as_uint gpudsp_same_bits<unsigned, float>
#define __int_as_float gpudsp_same_bits<float, int>
#define __uint_as_float gpudsp_same_bits<float, unsigned>
#define __ldg(address) (*(address))
#define __popc __builtin_popcount
#define __popcll __builtin_popcountll
#define __ffs __builtin_ffs
#define __threadfence() void()
#define __threadfence_block() void()
#define rsqrtf(a) (1 / sqrtf(a))
#define rsqrt(a) (1 / sqrt(a))
#define sinpif(a) float(sin(M_PI * (a)))
#define cospif(a) float(cos(M_PI * (a)))

inline int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(bits); }

inline void sincospif(float a, float* sine, float* cosine)
{
    *sine = sinpif(a);
    *cosine = cospif(a);
}

#define GPUDSP_ATOMIC(name, result)                                                      \
    template <class T, class Value>                                                      \
    T atomic##name(T* address, Value value)                                              \
    {                                                                                    \
        const T old = *address;                                                          \
        *address = result;                                                               \
        return old;                                                                      \
    }
GPUDSP_ATOMIC(Add, old + value)
GPUDSP_ATOMIC(Sub, old - value)
GPUDSP_ATOMIC(Exch, value)
GPUDSP_ATOMIC(Min, T(value) < old ? T(value) : old)
GPUDSP_ATOMIC(Max, T(value) > old ? T(value) : old)
GPUDSP_ATOMIC(And, (old & value))
GPUDSP_ATOMIC(Or, old | value)
GPUDSP_ATOMIC(Xor, old ^ value)

template <class T, class Expected, class Value>
T atomicCAS(T* address, Expected expected, Value value)
{
    return atomicExch(address, *address == T(expected) ? T(value) : *address);
}

#define GPUDSP_ENTRY(bounds)                                                             \
    extern "C" __attribute__((visibility("default"), flatten)) void gpudsp_entry(        \
        const gpudsp_arguments& gpudsp_a, const uint3* gpudsp_shape)

template <class Thread>
void gpudsp_each_thread(const uint3* shape, Thread thread)
{
    const uint3 grid = gridDim = shape[0];
    const uint3 block = blockDim = shape[1];
    for (blockIdx.z = 0; blockIdx.z < grid.z; ++blockIdx.z)
        for (blockIdx.y = 0; blockIdx.y < grid.y; ++blockIdx.y)
            for (blockIdx.x = 0; blockIdx.x < grid.x; ++blockIdx.x)
                for (threadIdx.z = 0; threadIdx.z < block.z; ++threadIdx.z)
                    for (threadIdx.y = 0; threadIdx.y < block.y; ++threadIdx.y)
                        for (unsigned x = 0; x < block.x; ++x) {
                            threadIdx.x = x;
                            thread();
                        }
}

#define GPUDSP_EACH_THREAD gpudsp_each_thread(gpudsp_shape, gpudsp_thread)

#endif
