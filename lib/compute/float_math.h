// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Functions whose versions in the C library would stop a loop from being vectorised.

#include "compute/portable.h"

#include <cstring>

namespace gr::gpudsp {

template <class To, class From>
GPUDSP_STEP To same_bits(From value)
{
    To result;
    memcpy(&result, &value, sizeof(result));
    return result;
}

/// test ? yes : no. Written so, the compiler would branch round a long `yes` or `no`.
GPUDSP_STEP float choose(bool test, float yes, float no)
{
#ifdef __CUDA_ARCH__
    return test ? yes : no;
#else
    const int mask = -static_cast<int>(test);
    return same_bits<float>((same_bits<int>(yes) & mask) | (same_bits<int>(no) & ~mask));
#endif
}

/// |x| over the whole range of floats. Never negative, even where it is NaN.
GPUDSP_STEP float magnitude_of(cfloat x)
{
    // Scaling by a power of two is exact, and keeps the squares in range.
    const float larger = greater(fabsf(x.re), fabsf(x.im));
    const float scale = larger > 0x1p40F ? 0x1p-80F : larger < 0x1p-40F ? 0x1p90F : 1;
    const float back = larger > 0x1p40F ? 0x1p80F : larger < 0x1p-40F ? 0x1p-90F : 1;
    return fabsf(sqrtf(power_of({ x.re * scale, x.im * scale })) * back);
}

/// The phase of a finite x in cycles, from -0.5 to 0.5, within 1e-6.
GPUDSP_STEP float cycles_of(cfloat x)
{
    const float larger = greater(greater(fabsf(x.re), fabsf(x.im)), FLT_MIN);
    const float smaller = lesser(fabsf(x.re), fabsf(x.im));
    // Measured from the nearer of an axis and the diagonal, the tangent is under 0.42.
    const bool diagonal = smaller > 0.41421356F * larger;
    const float z = choose(diagonal, smaller - larger, smaller) /
                    choose(diagonal, smaller + larger, larger);
    const float z2 = z * z;
    const float arc =
        z * (1 - z2 * (1.0F / 3 - z2 * (1.0F / 5 - z2 * (1.0F / 7 - z2 * (1.0F / 9)))));
    const float octant = arc * float(0.5 / M_PI) + choose(diagonal, 0.125F, 0);
    const float quadrant = choose(fabsf(x.im) > fabsf(x.re), 0.25F - octant, octant);
    return copysignf(choose(x.re < 0, 0.5F - quadrant, quadrant), x.im);
}

/// The number of that magnitude and phase, within 1e-6, for under 2^22 cycles.
GPUDSP_STEP cfloat with_phase(float magnitude, float cycles)
{
    // The series need only a quarter of a cycle, whose square then turns twice as far.
    const auto whole = static_cast<int>(cycles + copysignf(0.5F, cycles));
    const float x = (cycles - static_cast<float>(whole)) * float(M_PI);
    const float x2 = x * x;
    const float sine =
        x *
        (1 - x2 * (1.0F / 6 - x2 * (1.0F / 120 -
                                    x2 * (1.0F / 5040 - x2 * (1.0F / 362880 -
                                                              x2 * (1.0F / 39916800))))));
    const float cosine =
        1 - x2 * (0.5F -
                  x2 * (1.0F / 24 -
                        x2 * (1.0F / 720 - x2 * (1.0F / 40320 - x2 * (1.0F / 3628800)))));
    return { magnitude * (1 - 2 * sine * sine), magnitude * 2 * sine * cosine };
}

/// For x of FLT_MIN or more. It is finite only if x is.
GPUDSP_STEP float log2_of(float x)
{
#ifdef __CUDA_ARCH__
    return log2f(x);
#else
    // x = 2^exponent * rest, with rest within a factor of root two of 1.
    constexpr int root_half = 0x3F3504F3;
    const int exponent = ((same_bits<int>(x) & 0x7FFFFFFF) - root_half) >> 23;
    const auto rest = same_bits<float>(same_bits<uint32_t>(x) -
                                       (static_cast<uint32_t>(exponent) << 23));
    const float z = (rest - 1) / (rest + 1);
    const float z2 = z * z;
    const float atanh = z * (1 + z2 * (1.0F / 3 + z2 * (1.0F / 5 + z2 * (1.0F / 7))));
    const float unless_finite = x * 0;
    return static_cast<float>(exponent) + atanh * float(2 / M_LN2) + unless_finite;
#endif
}

/// x^power for x from 0 to 1 and a positive power.
GPUDSP_STEP float fraction_to_the(float x, float power)
{
    const float wanted = power * log2_of(x);
    const float exponent = choose(wanted > -126, wanted, -126);
#ifdef __CUDA_ARCH__
    const float result = exp2f(exponent);
#else
    const int whole = static_cast<int>(exponent - 0.5F);
    const float y = (exponent - static_cast<float>(whole)) * float(M_LN2);
    const float tail = 1.0F / 24 + y * (1.0F / 120 + y * (1.0F / 720));
    const float series = 1 + y * (1 + y * (0.5F + y * (1.0F / 6 + y * tail)));
    const float result = series * same_bits<float>((whole + 127) << 23);
#endif
    return choose(x >= FLT_MIN, result, 0);
}

} // namespace gr::gpudsp
