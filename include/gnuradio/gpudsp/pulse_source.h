// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/block.h>
#include <gnuradio/gpudsp/scene.h>

namespace gr::gpudsp {

/// Makes a scene of several emitters in noise, as fast as it is read.
///
/// Output 0 carries complex floats, with rx_rate and rx_freq tags. Output 1, which is
/// optional, carries each pulse's true pdw. Each run starts the scene again.
class GPUDSP_API pulse_source : public block
{
public:
    using sptr = std::shared_ptr<pulse_source>;
    using options = scene_settings;

    static sptr make(const options& settings = {});

protected:
    using block::block;
};

} // namespace gr::gpudsp
