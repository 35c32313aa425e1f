// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/masking_block.h>

namespace gr::gpudsp {

/// Parts an stft's frames by two medians of their magnitude: H along time and P along
/// frequency. The harmonic mask is H^p / (H^p + (margin * P)^p), and the percussive one
/// likewise.
///
/// Outputs 0 to 2 are the harmonic, percussive and residual frames, which sum to the
/// input. Outputs 3 and 4 are H and P as floats, in the input's order of bins.
class GPUDSP_API median_mask : public masking_block
{
public:
    using sptr = std::shared_ptr<median_mask>;
    using options =
        options_of<signal_options, frame_options, mask_options, device_options>;

    static sptr make(const options& settings = {});

    using masking_block::masking_block;
};

} // namespace gr::gpudsp
