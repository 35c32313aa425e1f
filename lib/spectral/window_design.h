// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/float_table.h"

#include <gnuradio/gpudsp/parameters.h>

namespace gr::gpudsp {

/// All that follows from a window and a hop. The tables have `parts` values for each tap.
struct window_design {
    /// Recent designs are shared, since making one costs more than a short STFT.
    /// A window of fewer than `size` taps is centred among zeros.
    static std::shared_ptr<const window_design>
    of(const window_shape& shape, int taps, int size, int64_t hop, int parts);

    float_table analysis;
    double sum = 0;
    bool invertible = false;

    // Only where it is invertible. A sample's coverage is the squared window summed over
    // all frames.
    float_table weights; ///< the window over the coverage and the FFT's gain
    float_table shares;  ///< each tap's part of the coverage

    /// Samples from the last frame's centre on that the frames can give back.
    int64_t longest_tail = 0;
};

} // namespace gr::gpudsp
