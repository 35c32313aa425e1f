// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/block.h>
#include <gnuradio/gpudsp/options.h>

namespace gr::gpudsp {

/// The short-time Fourier transform. Frame f is the unscaled DFT of the windowed samples
/// around sample f * hop.
///
/// An item is one frame: fft_size / 2 + 1 bins of a real signal, or fft_size of a complex
/// one. Those are in the FFT's order as a spectrum, and from -rate/2 upwards as
/// magnitude, power or dB. Tags move to the last frame whose centre is not after them.
class GPUDSP_API stft : public block
{
public:
    using sptr = std::shared_ptr<stft>;
    using options = options_of<signal_options,
                               frame_options,
                               overlap_options,
                               level_options,
                               padding_options,
                               device_options>;

    static sptr make(const options& settings = {});

protected:
    using block::block;
};

} // namespace gr::gpudsp
