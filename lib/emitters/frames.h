// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// PRIs that repeat: staggers, groups and slides.

#include "emitters/recurrences.h"
#include "emitters/rhythm.h"

namespace gr::gpudsp::emitters {

constexpr int most_stagger_levels = 8;

/// A rhythm of frames, with the share of the pulses that it accounts for. Its kind is
/// unknown if a frame has only one level.
struct framing {
    rhythm found;
    double share = 0;

    bool is_whole() const { return share > 0.97; }
};

framing in_frames(const series& times, double tick, recurrence frame);

/// The shortest frame that is about as sharp, and as complete, as any. It has up to
/// `orders` pulses.
framing best_frame(const series& times, double tick, int orders);

} // namespace gr::gpudsp::emitters
