// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/masking_block.h>

namespace gr::gpudsp {

/// stft, median_mask and istft in one block. Outputs 0 to 2 are the harmonic, percussive
/// and residual part, each with the input's length and tags.
class GPUDSP_API separator : public masking_block
{
public:
    using sptr = std::shared_ptr<separator>;
    using options = options_of<signal_options,
                               frame_options,
                               overlap_options,
                               mask_options,
                               padding_options,
                               device_options>;

    static sptr make(const options& settings = {});

    using masking_block::masking_block;
};

} // namespace gr::gpudsp
