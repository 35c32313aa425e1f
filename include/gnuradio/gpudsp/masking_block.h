// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/devices.h>
#include <gnuradio/gpudsp/options.h>
#include <gnuradio/hier_block2.h>

#include <exception>

namespace gr::gpudsp {

class block;
class mask_control;

/// Base of median_mask and separator. Any of the outputs may be connected, which GNU
/// Radio allows only of a hierarchical block. The others cost nothing.
class GPUDSP_API masking_block : public gr::hier_block2
{
public:
    /// These hold from the next frame that is masked. Safe from any thread.
    void set_power(double power);
    void set_margin(per_part<double> margin);

    /// As block's.
    std::exception_ptr error();
    std::string device() const;
    transfer_counts transfers() const;

    /// For make() alone, which has the parts.
    masking_block(const std::string& name,
                  const std::shared_ptr<block>& worker,
                  std::shared_ptr<mask_control> control);

private:
    std::shared_ptr<block> d_worker;
    std::shared_ptr<mask_control> d_control;
};

} // namespace gr::gpudsp
