// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The samples of a scene. Times are in samples, and phases in cycles.

#include "compute/float_math.h"

#include <gnuradio/gpudsp/pulse.h>

namespace gr::gpudsp {

constexpr float scene_edge = 4; ///< from nothing to the top, in a straight line
constexpr int widest_scene_pulse = 200;

struct waveform {
    float width;
    float amplitude;
    modulation_kind modulation = modulation_kind::none;
    float band = 0;     ///< of a sweep, negative downwards, or from each step to the next
    int pieces = 1;     ///< chips or steps
    uint32_t flips = 0; ///< a bit for each chip that is reversed

    /// Without the carrier.
    GPUDSP_STEP float phase_at(float time) const
    {
        const float piece_time = width / static_cast<float>(pieces);
        const int piece =
            lesser(greater(static_cast<int>(time / piece_time), 0), pieces - 1);
        const float from_middle = time - width / 2;
        const auto done = static_cast<float>(piece);
        const float lowest = -static_cast<float>(pieces - 1) / 2;
        const float swept = band / width / 2 * from_middle * from_middle;
        const float stepped = band * (piece_time * done * (lowest + (done - 1) / 2) +
                                      (lowest + done) * (time - done * piece_time));
        return static_cast<float>(flips >> piece & 1) / 2 +
               choose(modulation == modulation_kind::linear_fm, swept, stepped);
    }
};

struct scene_pulse {
    int64_t first; ///< the first sample that it may touch
    float arrival; ///< from there to half amplitude
    float frequency;
    float phase;
    waveform shape;

    GPUDSP_HD int length() const
    {
        return static_cast<int>(arrival + shape.width + scene_edge / 2) + 1;
    }

    GPUDSP_STEP cfloat at(int index) const
    {
        const float time = static_cast<float>(index) - arrival;
        const float ramp = lesser(time, shape.width - time) / scene_edge + 0.5F;
        return with_phase(shape.amplitude * greater(0.0F, lesser(1.0F, ramp)),
                          phase + frequency * time + shape.phase_at(time));
    }
};

constexpr int longest_scene_pulse = widest_scene_pulse + 2 * static_cast<int>(scene_edge);

/// Steele, Lea and Flood's SplitMix64: the `index`th random number of a stream.
GPUDSP_HD uint64_t random_bits(uint64_t stream, uint64_t index)
{
    uint64_t bits = stream + (index + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

/// Gaussian, by Box and Muller's method.
GPUDSP_STEP cfloat noise_sample(uint64_t stream, int64_t index, float rms)
{
    const uint64_t bits = random_bits(stream, index);
    const float chance =
        (static_cast<float>(static_cast<int>(bits >> 33)) + 0.5F) * 0x1p-31F;
    const float power = greater(0.0F, -log2_of(chance) * float(M_LN2));
    return with_phase(rms * sqrtf(power),
                      static_cast<float>(static_cast<int>(bits)) * 0x1p-32F);
}

} // namespace gr::gpudsp
