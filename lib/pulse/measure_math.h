// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A pulse's levels and band. The loops over samples and bins belong to a Meter, which
// each back end defines with these members:
//
//     level_sums fill_frame(pulse, frame, size)    also pads the frame with zeros
//     tone_sums sum_for_tone(pulse)                only if `is_light`
//     spectrum_peak find_peak(spectrum, size)
//     band_extent find_extent(spectrum, size, level)
//     side_levels sides(pulse, phase_step)
//     bool leads()                                 true for the one thread that writes

#include "pulse/pulse_span.h"

namespace gr::gpudsp {

/// Over the finite samples.
struct level_sums {
    float magnitude;
    float power;
    float largest_part; ///< of I and Q as they were stored
    float count;
};

struct tone_sums {
    level_sums levels;
    cfloat turning; ///< of each sample times the conjugate of the one before
};

struct spectrum_peak {
    float power;
    int bin; ///< the first with that power
    float total;
};

/// The bins that reach a level, in one half of the spectrum.
struct half_extent {
    int first = INT32_MAX;
    int last = -1;
    double weight = 0; ///< a bin counts in full from 2 dB above the level
    double moment = 0;

    GPUDSP_HD half_extent joined(const half_extent& other) const
    {
        return { lesser(first, other.first), greater(last, other.last),
                 weight + other.weight, moment + other.moment };
    }
};

struct band_extent {
    half_extent low; ///< bins below size / 2: positive frequencies
    half_extent high;

    GPUDSP_HD void include(int bin, int size, float power, float level)
    {
        if (!(power >= level))
            return;
        const double weight = lesser(power - level, 0.6F * level);
        const half_extent own{ bin, bin, weight, weight * bin };
        if (bin < size / 2)
            low = low.joined(own);
        else
            high = high.joined(own);
    }
};

/// The pulse's spectral magnitude half of 1/width below and above a frequency.
struct side_levels {
    float below;
    float above;
};

/// In cycles a sample.
struct band {
    double centre;
    float width;
};

template <class Reader>
GPUDSP_STEP void set_levels(const pulse_record& record,
                            const Reader& reader,
                            const level_sums& sums,
                            float reference_level,
                            pdw& word)
{
    const pulse_span pulse(record);
    const auto borders_nonfinite = [&](int64_t index) {
        return index >= record.offset && index < record.offset + record.length &&
               !is_finite_power(power_of(reader.at(index)));
    };
    if (sums.largest_part >= 127.0F / 128)
        word.flags |= pulse_flag::clipped;
    if (sums.count < static_cast<float>(pulse.width) ||
        (reader.view.format == sample_format::cf32 &&
         (borders_nonfinite(pulse.first - 1) ||
          borders_nonfinite(pulse.first + pulse.width))))
        word.flags |= pulse_flag::nonfinite;

    const float power = sums.power / sums.count;
    const float power_dbfs = to_db(power);
    const bool has_snr = record.noise_power > 0 && power > record.noise_power;
    word.amplitude = sums.magnitude / sums.count;
    word.power_dbfs = power_dbfs;
    word.power_dbm = power_dbfs + reference_level;
    word.snr_db = has_snr ? to_db(power / record.noise_power - 1) : NAN;
}

GPUDSP_STEP void set_band(const band& found, pdw& word)
{
    const double offset = found.centre - floor(found.centre + 0.5);
    word.frequency_hz = word.center_hz + offset * word.sample_rate_hz;
    word.bandwidth_hz = found.width * static_cast<float>(word.sample_rate_hz);
}

/// Aboutanios and Mulgrew's estimator. One step reaches the Cramer-Rao bound from a
/// start within an eighth of 1/width, and a second is taken from one further off. It
/// gives up unless the two DFT values hold `least_energy`.
template <class Meter>
GPUDSP_STEP band tone_near(const Meter& meter,
                           const pulse_span& pulse,
                           double frequency,
                           float least_energy = 0)
{
    const auto width = static_cast<float>(pulse.width);
    const float half_bin = tanf(pi / (2 * width));
    for (int pass = 0; pass < 2; ++pass) {
        const auto step = static_cast<int64_t>(frequency * 0x1p32);
        const side_levels sides = meter.sides(pulse, static_cast<uint32_t>(step));
        if (power_of({ sides.below, sides.above }) < least_energy * width)
            return { NAN, NAN };
        const float sum = sides.above + sides.below;
        const float tilt = sum > 0 ? (sides.above - sides.below) / sum : 0;
        frequency = static_cast<double>(step) * 0x1p-32 + atanf(tilt * half_bin) / pi;
        if (fabsf(tilt) < 0.25F)
            break;
        if (pass > 0 && least_energy > 0)
            return { NAN, NAN };
    }
    constexpr float sinc_width_at_half_amplitude = 1.2067F;
    return { frequency, sinc_width_at_half_amplitude / width };
}

/// The band of a clean tone, found without an FFT, or NaN. The phase between neighbours
/// is only a start. Two DFT values beside a tone hold 81% of its energy, so where they
/// hold nearly that no other frequency can be stronger.
template <class Meter>
GPUDSP_STEP band plain_tone(const Meter& meter,
                            const pulse_span& pulse,
                            const tone_sums& sums)
{
    const auto width = static_cast<float>(pulse.width);
    const float energy = sums.levels.power;
    if (!is_finite_power(energy * width) ||
        !(hypotf(sums.turning.re, sums.turning.im) > 0.85F * energy * (1 - 1 / width)))
        return { NAN, NAN };
    return tone_near(meter, pulse, atan2f(sums.turning.im, sums.turning.re) / (2 * pi),
                     0.72F * energy);
}

/// The two halves as one band, whose bins may be negative.
GPUDSP_STEP half_extent bins_of(const band_extent& extent, int size)
{
    const auto& [low, high] = extent;
    // A band at the edge of the spectrum continues at the other edge.
    if (low.last < 0 || high.last < 0 ||
        (high.first - low.last <= size / 16 && low.first + size - high.last > size / 4))
        return low.joined(high);
    return { high.first - size, low.last, low.weight + high.weight,
             low.moment + high.moment - high.weight * size };
}

/// One pulse's FFT, in which bins count round the ends.
struct pulse_spectrum {
    cfloat* bins;
    int size;
    int lobe; ///< bins on either side of a tone's peak that hold most of it

    GPUDSP_STEP float power_at(int bin) const { return power_of(bins[bin & (size - 1)]); }
};

/// Between the outermost points 6 dB below `peak_power`. NaN if they are one tone's.
template <class Meter>
GPUDSP_STEP band wide_band(const Meter& meter,
                           const pulse_spectrum& spectrum,
                           float peak_power)
{
    const float level = peak_power / 4;
    const half_extent bins =
        bins_of(meter.find_extent(spectrum.bins, spectrum.size, level), spectrum.size);
    if (bins.last - bins.first <= 2 * spectrum.lobe)
        return { NAN, NAN };
    const auto overhang = [&](int bin, int outward) {
        const float inner = sqrtf(spectrum.power_at(bin));
        const float outer = sqrtf(spectrum.power_at(bin + outward));
        const float edge = sqrtf(level);
        return outer < edge ? (inner - edge) / (inner - outer) : 0.5F;
    };
    const double low = static_cast<double>(bins.first) - overhang(bins.first, -1);
    const double high = static_cast<double>(bins.last) + overhang(bins.last, 1);
    const double bin_width = 1.0F / static_cast<float>(spectrum.size);
    // The edges jump from one ripple of a code's spectrum to the next; the centroid does
    // not.
    return { bins.moment / bins.weight * bin_width,
             static_cast<float>((high - low) * bin_width) };
}

/// May spoil the bins.
template <class Meter>
GPUDSP_STEP band
find_band(const Meter& meter, const pulse_span& pulse, cfloat* bins, int size)
{
    const spectrum_peak peak = meter.find_peak(bins, size);
    if (pulse.width < 2 || !(peak.power > 0) || !is_finite_power(peak.total))
        return { NAN, NAN };

    // A tone keeps 92% of its energy this near its peak, and 74% if it is hard-clipped.
    const int lobe = lesser((3 * size + pulse.width) / (2 * pulse.width), size / 2 - 1);
    const pulse_spectrum spectrum{ bins, size, lobe };
    float in_lobe = 0;
    for (int bin = peak.bin - lobe; bin <= peak.bin + lobe; ++bin)
        in_lobe += spectrum.power_at(bin);

    // The vertex of a parabola through the peak and its neighbours.
    const float below = sqrtf(spectrum.power_at(peak.bin - 1));
    const float above = sqrtf(spectrum.power_at(peak.bin + 1));
    const float curvature = 2 * sqrtf(peak.power) - below - above;
    const double shift = curvature > 0 ? (above - below) / (2 * curvature) : 0;

    band found{ NAN, NAN };
    if (in_lobe < 0.65F * peak.total)
        found = wide_band(meter, spectrum, peak.power);
    // A faint line, such as a DC offset, towers over a long chirp's bins. Each thread
    // clears it for itself, and find_extent() has waited for those that were reading it.
    if (std::isnan(found.width) && in_lobe < 0.05F * peak.total && size >= 128 * lobe) {
        for (int bin = peak.bin - 16 * lobe; bin <= peak.bin + 16 * lobe; ++bin)
            bins[bin & (size - 1)] = {};
        found = wide_band(meter, spectrum, meter.find_peak(bins, size).power);
        // If the rest fills the whole band it is noise, and the line is the pulse.
        found.width = found.width < 0.95F ? found.width : NAN;
    }
    if (!std::isnan(found.width))
        return found;
    return tone_near(meter, pulse,
                     (peak.bin + shift) * (1.0F / static_cast<float>(size)));
}

} // namespace gr::gpudsp
