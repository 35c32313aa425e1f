// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/block.h>
#include <gnuradio/gpudsp/options.h>

namespace gr::gpudsp {

/// The inverse of an stft with the same settings: the windowed frames are added, and
/// divided by the summed squared window. The stream gets its length back, and each tag
/// its sample.
class GPUDSP_API istft : public block
{
public:
    using sptr = std::shared_ptr<istft>;
    using options =
        options_of<signal_options, frame_options, overlap_options, device_options>;

    static sptr make(const options& settings = {});

protected:
    using block::block;
};

} // namespace gr::gpudsp
