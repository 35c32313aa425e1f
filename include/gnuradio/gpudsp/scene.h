// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Simulated scenes of several emitters. docs/scenes.md says what is in one.

#include <gnuradio/gpudsp/options.h>

#include <functional>

namespace gr::gpudsp {

struct scene_options {
    double sample_rate = 10e6;
    double center = 3e9;
    std::int64_t emitters = 6;
    std::int64_t seed = 0;
    std::optional<double> duration;
    double snr = 20;
    double missing = 0.1;
    double spurious = 0.05;

    static constexpr auto parameters()
    {
        using self = scene_options;
        return std::tuple{
            parameter{ "sample_rate", &self::sample_rate, "Hz",
                       "complex samples a second, which scales every time and frequency",
                       1e-3, 1e13 },
            parameter{ "center", &self::center, "Hz",
                       "the frequency in the middle of the band", -1e12, 1e12 },
            parameter{ "emitters", &self::emitters, "",
                       "how many; the first four are a hopper, a stagger, and a pair "
                       "that differ only in PRI",
                       1.0, 64.0 },
            parameter{ "seed", &self::seed, "", "the same seed gives the same scene", 0.0,
                       0x1p53 },
            parameter{ "duration", &self::duration, "s",
                       "of the scene; by default endless, or 5 M samples for a file", 0.0,
                       1e15 },
            parameter{ "snr", &self::snr, "dB",
                       "the emitters lie from this to 12 dB more above the noise", 0.0,
                       100.0 },
            parameter{ "missing", &self::missing, "",
                       "the share of each emitter's pulses that is left out", 0.0, 0.9 },
            parameter{ "spurious", &self::spurious, "",
                       "the share of all pulses that belongs to no emitter", 0.0, 0.9 },
        };
    }
};

using scene_settings = options_of<scene_options, device_options>;

struct scene_counts {
    std::int64_t samples;
    std::int64_t pulses;
};

/// Writes a scene's samples to `recording` and its true PDWs to each of `truths`, in the
/// formats of their extensions. Either may be empty. `report` gets the samples so far and
/// in all, and may throw. No incomplete file is left.
GPUDSP_API scene_counts
write_scene(const std::string& recording,
            const std::vector<std::string>& truths,
            const scene_settings& settings,
            const std::function<void(std::int64_t, std::int64_t)>& report);

} // namespace gr::gpudsp
