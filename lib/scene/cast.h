// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The emitters of a scene, drawn from its seed. Times are in samples.

#include "scene/waveform_math.h"

#include <gnuradio/gpudsp/scene.h>

#include <vector>

namespace gr::gpudsp {

/// The standard library's distributions differ from one release to the next.
class dice
{
public:
    dice(int64_t seed, int purpose) : d_stream(random_bits(seed, purpose)) {}

    double between(double least, double most)
    {
        const auto share = static_cast<double>(random_bits(d_stream, d_thrown++) >> 11);
        return least + (most - least) * share * 0x1p-53;
    }

    /// As likely in each octave.
    double log_between(double least, double most)
    {
        return std::exp(between(std::log(least), std::log(most)));
    }

    int whole(int least, int most) { return static_cast<int>(between(least, most + 1)); }

private:
    uint64_t d_stream;
    uint64_t d_thrown = 0;
};

struct scene_emitter {
    waveform shape;
    std::vector<float> frequencies; ///< each pulse takes one at random
    std::vector<double> intervals;  ///< taken in turn
    double jitter = 0;              ///< the most that an interval strays, as a share

    double mean_interval() const;
};

float noise_rms(const scene_options& scene);
std::vector<scene_emitter> draw_emitters(const scene_options& scene);

/// For pulses of no emitter too.
waveform draw_tone(dice& chance);
float draw_frequency(dice& chance);

} // namespace gr::gpudsp
