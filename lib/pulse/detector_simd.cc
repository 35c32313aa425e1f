// SPDX-License-Identifier: GPL-3.0-or-later
#include "pulse/detector_simd.h"

#include "pulse/detection_rules.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pulse/detector_simd.cc"
#include <hwy/foreach_target.h> // must precede highway.h

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gr::gpudsp::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using floats = hn::CappedTag<float, 16>;
using vector = hn::Vec<floats>;

struct float_loader {
    const cfloat* samples;

    HWY_INLINE void load(std::size_t k, vector& re, vector& im) const
    {
        hn::LoadInterleaved2(floats(), &samples[k].re, re, im);
    }
};

struct short_loader {
    const std::int16_t* parts;
    float scale;

    HWY_INLINE void load(std::size_t k, vector& re, vector& im) const
    {
        const floats d;
        const auto both = hn::LoadU(hn::RebindToSigned<floats>(),
                                    reinterpret_cast<const std::int32_t*>(parts) + k);
        const auto low = hn::ShiftRight<16>(hn::ShiftLeft<16>(both));
        re = hn::Mul(hn::ConvertTo(d, low), hn::Set(d, scale));
        im = hn::Mul(hn::ConvertTo(d, hn::ShiftRight<16>(both)), hn::Set(d, scale));
    }
};

template <class Loader>
HWY_INLINE float powers_from(Loader loader, cfloat dc, bool sound_only, float* powers)
{
    const floats d;
    auto peak = hn::Zero(d);
    auto other_peak = hn::Zero(d);
    for (std::size_t k = 0; k < block_samples; k += hn::Lanes(d)) {
        vector re;
        vector im;
        loader.load(k, re, im);
        const auto padding = hn::Eq(hn::Or(re, im), hn::Zero(d));
        re = hn::Sub(re, hn::Set(d, dc.re));
        im = hn::Sub(im, hn::Set(d, dc.im));
        // Not fused, so that every instruction set and the GPU round alike.
        auto power = hn::Add(hn::Mul(re, re), hn::Mul(im, im));
        if (sound_only)
            power = hn::IfThenElseZero(
                hn::AndNot(padding, hn::Le(power, hn::Set(d, FLT_MAX))), power);
        hn::StoreU(power, d, powers + k);
        // Two maxima in turn, so that each has time to finish.
        const auto higher = hn::IfThenElse(hn::Gt(power, peak), power, peak);
        peak = other_peak;
        other_peak = higher;
    }
    return hn::GetLane(hn::MaxOfLanes(d, hn::Max(peak, other_peak)));
}

float block_power(const cfloat* samples, cfloat dc, bool sound_only, float* powers)
{
    return powers_from(float_loader{ samples }, dc, sound_only, powers);
}

float block_power_of_shorts(
    const std::int16_t* parts, float scale, cfloat dc, bool sound_only, float* powers)
{
    return powers_from(short_loader{ parts, scale }, dc, sound_only, powers);
}

void cell_bits(const float* powers, const float* levels, uint32_t* bits)
{
    const hn::CappedTag<float, cell_samples> d;
    for (std::size_t cell = 0; cell < block_samples / cell_samples; ++cell) {
        bits[cell] = 0;
        for (std::size_t k = 0; k < cell_samples; k += hn::Lanes(d)) {
            const auto power = hn::LoadU(d, powers + cell * cell_samples + k);
            std::uint8_t reached[8];
            hn::StoreMaskBits(d, hn::Ge(power, hn::Set(d, levels[cell])), reached);
            bits[cell] |= uint32_t{ reached[0] } << k;
        }
    }
}

} // namespace gr::gpudsp::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gr::gpudsp::simd {

HWY_EXPORT(block_power);
HWY_EXPORT(block_power_of_shorts);
HWY_EXPORT(cell_bits);

float block_power_of_shorts(
    const std::int16_t* parts, float scale, cfloat dc, bool sound_only, float* powers)
{
    return HWY_DYNAMIC_DISPATCH(block_power_of_shorts)(parts, scale, dc, sound_only,
                                                       powers);
}

float block_power(const cfloat* samples, cfloat dc, bool sound_only, float* powers)
{
    return HWY_DYNAMIC_DISPATCH(block_power)(samples, dc, sound_only, powers);
}

void cell_bits(const float* powers, const float* levels, uint32_t* bits)
{
    HWY_DYNAMIC_DISPATCH(cell_bits)(powers, levels, bits);
}

} // namespace gr::gpudsp::simd
#endif
