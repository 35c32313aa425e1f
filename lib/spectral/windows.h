// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/parameters.h>

namespace gr::gpudsp {

/// The periodic form of a named window, or the given taps.
std::vector<float> window_taps(const window_shape& shape, int length);

} // namespace gr::gpudsp
