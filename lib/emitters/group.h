// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/sighting.h"

namespace gr::gpudsp::emitters {

/// Pulses that are taken for one emitter, or for one channel of an emitter that hops.
struct group {
    group(const sightings& all, members own, bool timed);

    members pulses;
    series times;
    double interval = NAN; ///< the median
    double short_interval = NAN;
    estimate frequency;
    estimate width;
    double tick;
    double time_step;
    bool is_timed;  ///< its times make a train; otherwise its pulses only look alike
    bool is_steady; ///< and leave no room for pulses on other channels
};

bool have_one_width(const group& one, const group& other);

/// Whether they have one width and two frequencies.
bool could_be_siblings(const group& one, const group& other);

bool share_a_channel(const group& one, const group& other);

/// Whether their frequencies and widths are so near that they could be one cluster.
bool abut(const group& one, const group& other);

/// Whether either sends between the other's pulses, and not only in its silences.
bool are_concurrent(const group& one, const group& other);

/// Whether their pulses keep clear of each other, as those of unrelated emitters cannot.
/// The clearance is a share of the busier one's short interval.
bool take_turns(const group& one, const group& other, double clearance = 0.3);

/// Whether the pulses of one follow those of the other after much the same time.
bool are_in_step(const group& one, const group& other);

bool have_one_pace(const group& one, const group& other, double tolerance);

/// Whether groups that are each whole, so that they could be emitters, fit into `hopper`
/// better than chance would have it.
bool could_be_channels(const std::vector<const group*>& steady, const group& hopper);

/// Whether `next` sets in as `first` ends.
bool hands_over(const group& first, const group& next);

} // namespace gr::gpudsp::emitters
