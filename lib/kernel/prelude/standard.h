// SPDX-License-Identifier: GPL-3.0-or-later
// What kernels commonly take from the standard headers, which NVRTC lacks.
#ifdef __CUDACC_RTC__

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
typedef uint64_t uintptr_t;
typedef unsigned uint;
typedef unsigned short ushort;

#define M_PI 3.14159265358979323846
#define M_PI_2 (M_PI / 2)
#define M_PI_4 (M_PI / 4)
#define M_1_PI (1 / M_PI)
#define M_2_PI (2 / M_PI)
#define M_E 2.71828182845904523536
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 (M_SQRT2 / 2)
#define FLT_EPSILON 0x1p-23F
#define FLT_MIN 0x1p-126F
#define FLT_MAX 0x1.fffffep127F
#define DBL_EPSILON 0x1p-52
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp1023
#define SHRT_MAX 0x7fff
#define SHRT_MIN (-SHRT_MAX - 1)
#define INT_MAX 0x7fffffff
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 0xffffffffU
#define INT8_MAX 127
#define INT8_MIN (-128)
#define INT16_MAX SHRT_MAX
#define INT16_MIN SHRT_MIN
#define INT32_MAX INT_MAX
#define INT32_MIN INT_MIN
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fffffff)

// As in <cmath>, whole numbers and mixed types are taken as doubles. A call that matches
// one of CUDA's own exactly still goes there.
#define GPUDSP_OF_ONE(name)                                                              \
    template <class A, class = decltype(A() % 1)>                                        \
    double name(A a)                                                                     \
    {                                                                                    \
        return ::name(double(a));                                                        \
    }                                                                                    \
    namespace std {                                                                      \
    using ::name;                                                                        \
    }
#define GPUDSP_OF_TWO(name)                                                              \
    template <class A, class B, class = decltype(double(A()) + double(B()))>             \
    double name(A a, B b)                                                                \
    {                                                                                    \
        return ::name(double(a), double(b));                                             \
    }                                                                                    \
    namespace std {                                                                      \
    using ::name;                                                                        \
    }
// clang-format off
GPUDSP_OF_ONE(acos) GPUDSP_OF_ONE(acosh) GPUDSP_OF_ONE(asin) GPUDSP_OF_ONE(asinh)
GPUDSP_OF_ONE(atan) GPUDSP_OF_ONE(atanh) GPUDSP_OF_ONE(cbrt) GPUDSP_OF_ONE(ceil)
GPUDSP_OF_ONE(cos) GPUDSP_OF_ONE(cosh) GPUDSP_OF_ONE(erf) GPUDSP_OF_ONE(erfc)
GPUDSP_OF_ONE(exp) GPUDSP_OF_ONE(exp2) GPUDSP_OF_ONE(expm1) GPUDSP_OF_ONE(fabs)
GPUDSP_OF_ONE(floor) GPUDSP_OF_ONE(log) GPUDSP_OF_ONE(log10) GPUDSP_OF_ONE(log1p)
GPUDSP_OF_ONE(log2) GPUDSP_OF_ONE(rint) GPUDSP_OF_ONE(round) GPUDSP_OF_ONE(sin)
GPUDSP_OF_ONE(sinh) GPUDSP_OF_ONE(sqrt) GPUDSP_OF_ONE(tan) GPUDSP_OF_ONE(tanh)
GPUDSP_OF_ONE(tgamma) GPUDSP_OF_ONE(trunc)
GPUDSP_OF_TWO(atan2) GPUDSP_OF_TWO(copysign) GPUDSP_OF_TWO(fmax) GPUDSP_OF_TWO(fmin)
GPUDSP_OF_TWO(fmod) GPUDSP_OF_TWO(hypot) GPUDSP_OF_TWO(pow) GPUDSP_OF_TWO(remainder)

namespace std {
using ::abs, ::fma, ::isfinite, ::isinf, ::isnan, ::max, ::min, ::size_t;
using ::int8_t, ::int16_t, ::int32_t, ::int64_t;
using ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t;
}
// clang-format on

#endif
