// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/kernel_options.h>
#include <gnuradio/gpudsp/ring_block.h>

namespace gr::gpudsp {

/// Runs the user's CUDA on every item. make() compiles it, or throws a compile_error. The
/// message port "cmd" takes new values of the params, as a pair or a dictionary.
class GPUDSP_API kernel : public ring_block
{
public:
    using sptr = std::shared_ptr<kernel>;
    using options = kernel_options;

    static sptr make(const options& settings);

    /// Changes params together, from the next batch on.
    virtual void set(const setting_texts& values) = 0;

protected:
    using ring_block::ring_block;
};

} // namespace gr::gpudsp
