// SPDX-License-Identifier: GPL-3.0-or-later
// Stands in for cuComplex.h, which a machine without the CUDA toolkit lacks.

typedef float2 cufftComplex;
typedef float cufftReal;

#if defined(__CUDACC_RTC__) && __has_include(<cuComplex.h>)
#include <cuComplex.h>
#else

typedef float2 cuFloatComplex;
typedef float2 cuComplex;

inline float2 make_cuFloatComplex(float re, float im) { return make_float2(re, im); }
inline float2 make_cuComplex(float re, float im) { return make_float2(re, im); }
inline float cuCrealf(float2 a) { return a.x; }
inline float cuCimagf(float2 a) { return a.y; }
inline float cuCabsf(float2 a) { return hypotf(a.x, a.y); }
inline float2 cuConjf(float2 a) { return make_float2(a.x, -a.y); }
inline float2 cuCaddf(float2 a, float2 b) { return float2(gpudsp::complex(a) + b); }
inline float2 cuCsubf(float2 a, float2 b) { return float2(gpudsp::complex(a) - b); }
inline float2 cuCmulf(float2 a, float2 b) { return float2(gpudsp::complex(a) * b); }
inline float2 cuCdivf(float2 a, float2 b) { return float2(gpudsp::complex(a) / b); }
inline float2 cuCfmaf(float2 a, float2 b, float2 c) { return cuCaddf(cuCmulf(a, b), c); }

#endif
