// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "scene/cast.h"

namespace gr::gpudsp {

/// Samples in the scene; very many if it has no duration.
int64_t scene_length(const scene_options& scene);

/// A scene's pulses in order of arrival. Only those that fit in it whole are given.
class pulse_schedule
{
public:
    explicit pulse_schedule(const scene_options& scene);

    /// Adds the further pulses that begin before sample `end`, and their true PDWs.
    void
    advance_to(int64_t end, std::vector<scene_pulse>& pulses, std::vector<pdw>& truths);

private:
    /// Whole and part apart, so that a late time is as exact as an early one.
    struct instant {
        int64_t whole = 0;
        double part = 0;

        void add(double samples);
        double since(const instant& other) const
        {
            return static_cast<double>(whole - other.whole) + part - other.part;
        }
    };

    struct sender {
        scene_emitter emitter; ///< without intervals for the spurious pulses
        dice chance;
        instant due;
        std::size_t turn = 0;
        std::optional<instant> latest;
    };

    struct entry {
        scene_pulse pulse;
        pdw truth;
    };

    entry draw();
    double next_interval(sender& own) const;
    pdw describe(const scene_pulse& pulse) const;

    scene_options d_scene;
    int64_t d_length;
    double d_spurious_interval = 0;
    std::vector<sender> d_senders;
    std::optional<instant> d_latest;
    entry d_next;
    double d_busy_until = -1; ///< in seconds
};

} // namespace gr::gpudsp
