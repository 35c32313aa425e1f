// SPDX-License-Identifier: GPL-3.0-or-later
#include "pulse/analyser_simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pulse/analyser_simd.cc"
#include <hwy/foreach_target.h> // must precede highway.h

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gr::gpudsp::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr int most_lanes = 16;
using floats = hn::CappedTag<float, most_lanes>;
using vector = hn::Vec<floats>;

HWY_INLINE vector power_of(vector re, vector im)
{
    return hn::MulAdd(re, re, hn::Mul(im, im));
}

HWY_INLINE float total_of(vector values)
{
    return hn::GetLane(hn::SumOfLanes(floats(), values));
}

level_sums clean_samples(cfloat* samples, int count, cfloat dc)
{
    const floats d;
    vector magnitude = hn::Zero(d);
    vector power = hn::Zero(d);
    vector largest = hn::Zero(d);
    std::size_t finite = 0;
    for (int k = 0; k < count; k += static_cast<int>(hn::Lanes(d))) {
        vector re;
        vector im;
        hn::LoadInterleaved2(d, &samples[k].re, re, im);
        const auto used = hn::And(hn::FirstN(d, std::min(count - k, most_lanes)),
                                  hn::Le(power_of(re, im), hn::Set(d, FLT_MAX)));
        largest =
            hn::Max(largest, hn::IfThenElseZero(used, hn::Max(hn::Abs(re), hn::Abs(im))));
        re = hn::IfThenElseZero(used, hn::Sub(re, hn::Set(d, dc.re)));
        im = hn::IfThenElseZero(used, hn::Sub(im, hn::Set(d, dc.im)));
        hn::StoreInterleaved2(re, im, d, &samples[k].re);
        const vector own = power_of(re, im);
        magnitude = hn::Add(magnitude, hn::Sqrt(own));
        power = hn::Add(power, own);
        finite += hn::CountTrue(d, used);
    }
    return { total_of(magnitude), total_of(power),
             hn::GetLane(hn::MaxOfLanes(d, largest)), static_cast<float>(finite) };
}

cfloat sum_turning(const cfloat* samples, int count)
{
    const floats d;
    vector sum_re = hn::Zero(d);
    vector sum_im = hn::Zero(d);
    for (int k = 0; k < count; k += static_cast<int>(hn::Lanes(d))) {
        vector re;
        vector im;
        vector earlier_re;
        vector earlier_im;
        hn::LoadInterleaved2(d, &samples[k].re, re, im);
        hn::LoadInterleaved2(d, &samples[k - 1].re, earlier_re, earlier_im);
        sum_re = hn::MulAdd(re, earlier_re, hn::MulAdd(im, earlier_im, sum_re));
        sum_im = hn::MulAdd(im, earlier_re, hn::NegMulAdd(re, earlier_im, sum_im));
    }
    return { total_of(sum_re), total_of(sum_im) };
}

spectrum_peak find_peak(const cfloat* spectrum, int size)
{
    const floats d;
    vector best = hn::Zero(d);
    vector best_bin = hn::Zero(d);
    vector total = hn::Zero(d);
    for (int k = 0; k < size; k += static_cast<int>(hn::Lanes(d))) {
        vector re;
        vector im;
        hn::LoadInterleaved2(d, &spectrum[k].re, re, im);
        const vector power = power_of(re, im);
        const auto higher = hn::Gt(power, best);
        best = hn::IfThenElse(higher, power, best);
        // Floats hold every bin number up to longest_pulse exactly.
        best_bin = hn::IfThenElse(higher, hn::Set(d, static_cast<float>(k)), best_bin);
        total = hn::Add(total, power);
    }
    const vector peak = hn::MaxOfLanes(d, best);
    const vector bins = hn::IfThenElse(
        hn::Eq(best, peak), hn::Add(best_bin, hn::Iota(d, 0)), hn::Set(d, FLT_MAX));
    return { hn::GetLane(peak), static_cast<int>(hn::GetLane(hn::MinOfLanes(d, bins))),
             total_of(total) };
}

inline std::complex<double> raised(std::complex<double> base, int exponent)
{
    std::complex<double> result = 1;
    for (; exponent > 0; exponent /= 2, base *= base)
        if (exponent % 2 != 0)
            result *= base;
    return result;
}

// Horner's rule down each lane, and then across the lanes.
void continue_dft(const cfloat* samples, int count, dft_pair& dft)
{
    const floats d;
    const auto lanes = static_cast<int>(hn::Lanes(d));
    for (int side = 0; side < 2; ++side) {
        const auto turn = dft.turns[side];
        const auto stride = raised(turn, lanes);
        const vector cosine = hn::Set(d, static_cast<float>(stride.real()));
        const vector sine = hn::Set(d, static_cast<float>(stride.imag()));
        vector sum_re = hn::Zero(d);
        vector sum_im = hn::Zero(d);
        int taken = 0;
        for (; taken < count; taken += lanes) {
            vector re;
            vector im;
            hn::LoadInterleaved2(d, &samples[taken].re, re, im);
            re = hn::NegMulAdd(sum_im, sine, hn::MulAdd(sum_re, cosine, re));
            sum_im = hn::MulAdd(sum_re, sine, hn::MulAdd(sum_im, cosine, im));
            sum_re = re;
        }
        cfloat parts[most_lanes];
        hn::StoreInterleaved2(sum_re, sum_im, d, &parts[0].re);
        std::complex<double> sum = 0;
        for (int lane = 0; lane < lanes; ++lane)
            sum = sum * turn + std::complex<double>(parts[lane].re, parts[lane].im);
        dft.sums[side] = dft.sums[side] * raised(stride, taken / lanes) + sum;
    }
}

} // namespace gr::gpudsp::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::gpudsp::simd {

HWY_EXPORT(clean_samples);
HWY_EXPORT(sum_turning);
HWY_EXPORT(find_peak);
HWY_EXPORT(continue_dft);

level_sums clean_samples(cfloat* samples, int count, cfloat dc)
{
    return HWY_DYNAMIC_DISPATCH(clean_samples)(samples, count, dc);
}

cfloat sum_turning(const cfloat* samples, int count)
{
    return HWY_DYNAMIC_DISPATCH(sum_turning)(samples, count);
}

spectrum_peak find_peak(const cfloat* spectrum, int size)
{
    return HWY_DYNAMIC_DISPATCH(find_peak)(spectrum, size);
}

void continue_dft(const cfloat* samples, int count, dft_pair& dft)
{
    HWY_DYNAMIC_DISPATCH(continue_dft)(samples, count, dft);
}

} // namespace gr::gpudsp::simd
#endif
