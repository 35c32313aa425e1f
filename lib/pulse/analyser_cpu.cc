// SPDX-License-Identifier: GPL-3.0-or-later
#include "iq/on_cpu.h"
#include "pulse/analyser_simd.h"
#include "pulse/intrapulse_steps.h"
#include "pulse/measure_steps.h"
#include "pulse/spectrum_steps.h"

#include <algorithm>

namespace gr::gpudsp {
namespace {

/// The loops over one pulse. Short stretches keep single-precision sums accurate.
struct host_meter {
    static constexpr int stretch = 1024;
    static constexpr bool is_light = true;

    host_reader reader;

    template <class Step>
    static void launch(stream& queue, int64_t count, const Step& step)
    {
        host_launcher::threads(queue, 0, count, step);
    }

    static bool leads() { return true; }

    level_sums fill_frame(const pulse_span& pulse, cfloat* frame, int size) const
    {
        const level_sums sums = sum_levels(
            pulse, [&](int first) { return read_clean(pulse, first, frame + first); });
        std::fill(frame + pulse.width, frame + size, cfloat{});
        return sums;
    }

    tone_sums sum_for_tone(const pulse_span& pulse) const
    {
        constexpr int vector = 16; // the last sample of the stretch before ends the first
        alignas(64) cfloat samples[vector + stretch];
        samples[vector - 1] = {};
        cfloat turning{};
        const level_sums levels = sum_levels(pulse, [&](int first) {
            const level_sums part = read_clean(pulse, first, samples + vector);
            const int count = std::min(stretch, pulse.width - first);
            turning = turning + simd::sum_turning(samples + vector, count);
            samples[vector - 1] = samples[vector + count - 1];
            return part;
        });
        return { levels, turning };
    }

    static spectrum_peak find_peak(const cfloat* spectrum, int size)
    {
        return simd::find_peak(spectrum, size);
    }

    static band_extent find_extent(const cfloat* spectrum, int size, float level)
    {
        band_extent extent;
        for (int bin = 0; bin < size; ++bin)
            extent.include(bin, size, power_of(spectrum[bin]), level);
        return extent;
    }

    side_levels sides(const pulse_span& pulse, uint32_t phase_step) const
    {
        const double centre = 2 * M_PI * 0x1p-32 * phase_step;
        const double half_bin = M_PI / pulse.width;
        simd::dft_pair dft{
            { std::polar(1.0, centre - half_bin), std::polar(1.0, centre + half_bin) }, {}
        };
        alignas(64) cfloat samples[stretch];
        for (int first = 0; first < pulse.width; first += stretch) {
            read_clean(pulse, first, samples);
            simd::continue_dft(samples, std::min(stretch, pulse.width - first), dft);
        }
        return { static_cast<float>(std::sqrt(std::norm(dft.sums[0]))),
                 static_cast<float>(std::sqrt(std::norm(dft.sums[1]))) };
    }

private:
    template <class Stretch>
    static level_sums sum_levels(const pulse_span& pulse, Stretch sums_from)
    {
        double magnitude = 0;
        double power = 0;
        level_sums sums{};
        for (int first = 0; first < pulse.width; first += stretch) {
            const level_sums part = sums_from(first);
            magnitude += part.magnitude;
            power += part.power;
            sums = { static_cast<float>(magnitude), static_cast<float>(power),
                     std::max(sums.largest_part, part.largest_part),
                     sums.count + part.count };
        }
        return sums;
    }

    level_sums read_clean(const pulse_span& pulse, int first, cfloat* out) const
    {
        const int count = std::min(stretch, pulse.width - first);
        reader.read_together(pulse.first + first, count, out);
        return simd::clean_samples(out, count, pulse.dc);
    }
};

} // namespace

template <>
struct meters<on_cpu> {
    template <class Action>
    static void with(const host_reader& reader, int, Action&& action)
    {
        action(host_meter{ reader });
    }
};

template struct analyser_loops<on_cpu>;

} // namespace gr::gpudsp
