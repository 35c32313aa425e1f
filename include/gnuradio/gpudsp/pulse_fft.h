// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/block.h>
#include <gnuradio/gpudsp/options.h>
#include <gnuradio/gpudsp/pulse.h>

namespace gr::gpudsp {

/// Measures the pulses in a pulse_detector's two streams.
///
/// Output 0 carries a pdw for each record. Output 1, which is optional, carries each
/// pulse's spectrum: `spectrum_size` floats in dBFS from -rate/2 upwards, scaled so that
/// a tone of magnitude 1 peaks at 0.
class GPUDSP_API pulse_fft : public block
{
public:
    using sptr = std::shared_ptr<pulse_fft>;
    using options = options_of<rate_options,
                               tuning_options,
                               spectrum_options,
                               device_options,
                               measurement_options>;

    static sptr make(const options& settings);

    virtual double sample_rate() const = 0;

    /// While the flowgraph runs these go to the detector, as a retune at its next sample.
    /// Safe from any thread.
    virtual void set_sample_rate(double rate) = 0;
    virtual void set_center(double center) = 0;

protected:
    using block::block;
};

} // namespace gr::gpudsp
