// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A PDW's times. No product feeds a sum, so a GPU that fuses the two gets the host's
// bits.

#include "iq/stream_event.h"

#include <gnuradio/gpudsp/pulse.h>

namespace gr::gpudsp {

/// Moves the times from the start sample to the arrival, which must be known.
GPUDSP_HD void move_to_arrival(pdw& word)
{
    word.toa_s += word.toa_offset_samples / word.sample_rate_hz;
    word.toa_utc = shifted(word.toa_utc, word.toa_offset_samples, word.sample_rate_hz);
}

/// In seconds, since the arrival of an earlier pulse.
GPUDSP_HD double interval_before(const pdw& word, int64_t start_sample, float toa_offset)
{
    const auto known = [](float offset) { return std::isnan(offset) ? 0.0 : offset; };
    return (static_cast<double>(word.start_sample - start_sample) +
            (known(word.toa_offset_samples) - known(toa_offset))) /
           word.sample_rate_hz;
}

} // namespace gr::gpudsp
