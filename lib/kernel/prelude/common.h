// SPDX-License-Identifier: GPL-3.0-or-later
// What every kernel can use, on either device.

#ifdef __CUDACC_RTC__

#define GPUDSP_ENTRY(bounds)                                                             \
    extern "C" __global__ void bounds gpudsp_entry(const gpudsp_arguments gpudsp_a)
#define GPUDSP_EACH_THREAD gpudsp_thread()
#define GPUDSP_DYNAMIC __shared__
#define GPUDSP_DYNAMIC_PLACE

#endif

namespace gpudsp {

using ::abs;
using ::exp;
using ::log;
using ::pow;
using ::sqrt;

constexpr double pi = M_PI;

struct alignas(8) complex {
    float re;
    float im;

    complex() = default;
    constexpr complex(float real, float imag = 0) : re(real), im(imag) {}
    constexpr complex(float2 pair) : re(pair.x), im(pair.y) {}
    explicit operator float2() const { return make_float2(re, im); }
    constexpr float real() const { return re; }
    constexpr float imag() const { return im; }
};

inline float real(complex a) { return a.re; }
inline float imag(complex a) { return a.im; }
inline complex conj(complex a) { return { a.re, -a.im }; }
inline float norm(complex a) { return a.re * a.re + a.im * a.im; }
inline float abs(complex a) { return sqrtf(norm(a)); }
inline float arg(complex a) { return atan2f(a.im, a.re); }

inline complex operator+(complex a) { return a; }
inline complex operator-(complex a) { return { -a.re, -a.im }; }
inline complex operator+(complex a, complex b) { return { a.re + b.re, a.im + b.im }; }
inline complex operator-(complex a, complex b) { return { a.re - b.re, a.im - b.im }; }
inline complex operator*(complex a, float b) { return { a.re * b, a.im * b }; }
inline complex operator*(float a, complex b) { return b * a; }
inline complex operator/(complex a, float b) { return { a.re / b, a.im / b }; }

inline complex operator*(complex a, complex b)
{
    return { a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re };
}

inline complex operator/(complex a, complex b) { return a * conj(b) / norm(b); }
inline bool operator==(complex a, complex b) { return a.re == b.re && a.im == b.im; }
inline bool operator!=(complex a, complex b) { return !(a == b); }

template <class T>
complex& operator+=(complex& a, T b)
{
    return a = a + b;
}
template <class T>
complex& operator-=(complex& a, T b)
{
    return a = a - b;
}
template <class T>
complex& operator*=(complex& a, T b)
{
    return a = a * b;
}
template <class T>
complex& operator/=(complex& a, T b)
{
    return a = a / b;
}

/// Whole turns are taken off in double precision, so a phase may grow with the index.
inline complex expj(double phase)
{
    const double turns = phase * (0.5 / pi);
    const float half_turns = 2 * static_cast<float>(turns - rint(turns));
#ifdef __CUDACC_RTC__
    return { cospif(half_turns), sinpif(half_turns) };
#else
    // The sine and the cosine of one angle would become a call that is not vectorised.
    return { sinf((0.5F - fabsf(half_turns)) * float(pi)), sinf(half_turns * float(pi)) };
#endif
}

inline complex polar(float magnitude, double phase) { return magnitude * expj(phase); }
inline complex exp(complex a) { return polar(expf(a.re), a.im); }
inline complex log(complex a) { return { logf(abs(a)), arg(a) }; }
inline complex pow(complex a, float b)
{
    return polar(powf(abs(a), b), double(arg(a)) * b);
}
inline complex sqrt(complex a) { return polar(sqrtf(abs(a)), arg(a) / 2); }
/// For what the stream index is multiplied by, which would be a staircase as a float.
struct wide_complex {
    double re;
    double im;

    constexpr wide_complex(double real = 0, double imag = 0) : re(real), im(imag) {}
    constexpr explicit wide_complex(complex a) : re(a.re), im(a.im) {}
    constexpr operator complex() const { return complex(re, im); }
};

// These match a real operand exactly, and so win over those of `complex`.
#define GPUDSP_WIDE(sign, real, imag)                                                    \
    inline wide_complex operator sign(wide_complex a, wide_complex b)                    \
    {                                                                                    \
        return { real, imag };                                                           \
    }                                                                                    \
    template <class Real, class = decltype(double(Real()))>                              \
    wide_complex operator sign(wide_complex a, Real b)                                   \
    {                                                                                    \
        return a sign wide_complex(b);                                                   \
    }                                                                                    \
    template <class Real, class = decltype(double(Real()))>                              \
    wide_complex operator sign(Real a, wide_complex b)                                   \
    {                                                                                    \
        return wide_complex(a) sign b;                                                   \
    }
GPUDSP_WIDE(+, (a.re + b.re), (a.im + b.im))
GPUDSP_WIDE(-, (a.re - b.re), (a.im - b.im))
GPUDSP_WIDE(*, (a.re * b.re - a.im * b.im), (a.re * b.im + a.im * b.re))
GPUDSP_WIDE(/,
            ((a.re * b.re + a.im * b.im) / (b.re * b.re + b.im * b.im)),
            ((a.im * b.re - a.re * b.im) / (b.re * b.re + b.im * b.im)))

inline wide_complex operator-(wide_complex a) { return { -a.re, -a.im }; }
inline complex exp(wide_complex a) { return polar(expf(a.re), a.im); }

inline float db(float power) { return 10 * log10f(power); }
inline float db(complex a) { return db(norm(a)); }

// CUDA's own refuse a float beside an int.
template <class A, class B>
auto min(A a, B b)
{
    return b < a || a != a ? b + A() : a + B();
}
template <class A, class B>
auto max(A a, B b)
{
    return b > a || a != a ? b + A() : a + B();
}
template <class T, class Least, class Most>
auto clamp(T value, Least least, Most most)
{
    return gpudsp::min(gpudsp::max(value, least), most);
}

template <class T>
constexpr bool is_whole()
{
    if constexpr (__is_class(T))
        return false;
    else
        return T(0.5) == 0 || T(0.5) == 1;
}

/// As an output takes a value. A fraction is rounded, and held to a whole type's range.
template <class To, class From>
To converted(From value)
{
    static_assert(__is_class(To) || !__is_class(From),
                  "the value is complex and its output is not; take real(), imag(), "
                  "abs() or arg() of it");
    if constexpr (is_whole<To>() && !is_whole<From>() && !__is_class(From)) {
        constexpr bool is_signed = To(-1) < 0;
        constexpr To most = To(~0ULL >> (64 - 8 * sizeof(To) + is_signed));
        constexpr To least = is_signed ? -most - 1 : 0;
        const From near = rint(value);
        return near >= From(most)   ? most
               : near > From(least) ? To(near)
               : near == near       ? least
                                    : 0;
    } else if constexpr (__is_class(To) || !__is_class(From)) {
        return To(value);
    } else {
        return {};
    }
}

/// Hands a port to whatever pointer the user's function takes, if that fits its items.
template <class Element, int Length>
struct port_pointer {
    const Element* items;

    template <class Wanted>
    operator Wanted*() const
    {
        static_assert(__is_class(Wanted)
                          ? sizeof(Element) * Length % sizeof(Wanted) == 0
                          : !__is_class(Element) && sizeof(Wanted) == sizeof(Element) &&
                                is_whole<Wanted>() == is_whole<Element>(),
                      "this pointer's type is not its port's; make inputs and outputs "
                      "agree with the function");
        return reinterpret_cast<Wanted*>(const_cast<Element*>(items));
    }
};

struct stream_index {
    long long value;

    template <class Wanted>
    operator Wanted() const
    {
        static_assert(sizeof(Wanted) >= 8,
                      "first outgrows 32 bits; declare it as long long");
        return value;
    }
};

template <int Place, class Function>
struct parameter_of;

template <int Place, class First, class... Rest>
struct parameter_of<Place, void(First, Rest...)>
    : parameter_of<Place - 1, void(Rest...)> {
};

template <class First, class... Rest>
struct parameter_of<0, void(First, Rest...)> {
    using type = First;
};

/// Converts one argument apart from the call, so that an error has that argument's place.
template <int Place, class Function, class Value>
typename parameter_of<Place, Function>::type argument(Value value)
{
    return value;
}

} // namespace gpudsp

#ifndef __CUDACC_RTC__
using gpudsp::max;
using gpudsp::min;
#endif
