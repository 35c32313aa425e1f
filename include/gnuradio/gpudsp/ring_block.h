// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/block.h>

#include <vector>

namespace gr::gpudsp {

/// Base of a block of your own on the device ring. As in a gr::sync_block, all its ports
/// move in step. Tags pass from the first input to every output.
class GPUDSP_API ring_block : public block
{
public:
    struct batch {
        std::int64_t count;              ///< items on each port; at least 1
        std::int64_t first;              ///< the first one's index in the stream
        std::vector<const void*> inputs; ///< in the memory of the block's device
        std::vector<void*> outputs;
        int gpu;      ///< which is current during work(); -1 on the CPU
        void* stream; ///< the cudaStream_t for all work on these items; null on the CPU
    };

    /// For work() to return once it has nothing more to do.
    static constexpr std::int64_t done = -1;

    ~ring_block() override;

protected:
    /// The lists give each port's item size in bytes. `device` is auto, cpu, cuda or
    /// cuda:N.
    ring_block(const std::string& name,
               const std::vector<std::size_t>& input_bytes,
               const std::vector<std::size_t>& output_bytes,
               const std::string& device = "auto");

    /// Queues the work without waiting for it, and returns how many items that covers.
    /// The rest come again. Only a source may return 0. An exception ends the flowgraph.
    virtual std::int64_t work(const batch& items) = 0;

private:
    struct state;

    progress step() final;

    std::unique_ptr<state> d_state;
};

} // namespace gr::gpudsp
