// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/rhythm.h"

namespace gr::gpudsp::emitters {

/// The ways in which one emitter has timed its pulses. They are kept apart, since a mean
/// over two would be a PRI that was never sent.
class rhythm_list
{
public:
    void add(const rhythm& batch, int pulses, double tick);

    /// Fills in the PRI of the mode with the most pulses.
    void describe(emitter_summary& summary) const;

private:
    struct mode {
        rhythm timing; ///< of its fullest batch, with the sums and range of all
        int fullest_batch;
        std::int64_t pulses;
    };

    std::vector<mode> d_modes; ///< by falling pulses
};

} // namespace gr::gpudsp::emitters
