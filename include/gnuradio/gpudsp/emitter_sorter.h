// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/block.h>
#include <gnuradio/gpudsp/emitters.h>

namespace gr::gpudsp {

/// Passes PDWs on in their order, with `emitter` and `emitter_pri_s` filled in. It runs
/// on the CPU, and holds back up to `sort_window` of them for up to `max_wait`.
class GPUDSP_API emitter_sorter : public block
{
public:
    using sptr = std::shared_ptr<emitter_sorter>;
    using options = options_of<sorting_options, waiting_options>;

    static sptr make(const options& settings);

    /// Those of the PDWs sorted so far. Safe while the flowgraph runs.
    virtual std::vector<emitter_summary> emitters() const = 0;

protected:
    using block::block;
};

} // namespace gr::gpudsp
