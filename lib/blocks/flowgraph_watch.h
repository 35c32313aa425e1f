// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/meter.h"

#include <gnuradio/gpudsp/block.h>

#include <condition_variable>
#include <thread>

namespace gr::gpudsp {

class device_ring;

/// What a profile learns from flowgraphs, beside the meters of our own blocks. A
/// flowgraph stays as it is while one of its blocks runs, so it is looked at only then.
class flowgraph_watch final : public meter_set
{
public:
    struct placed_block {
        std::size_t blocks_before = 0; ///< upstream
        int64_t ring_bytes = 0;
        bool is_stock = false;
        double busy_seconds = 0; ///< of a stock block
    };

    /// Writer, port and reader.
    using edge = std::tuple<std::string, int, std::string>;

    struct findings {
        std::map<std::string, placed_block> blocks;
        std::map<edge, uint64_t> bytes_leaving; ///< a device's memory
    };

    ~flowgraph_watch() override { finish(); }

    /// Both are called from the block's own thread.
    void join(block& ours);
    void leave(block& ours);

    findings finish();

private:
    struct leaving_edge {
        edge ends;
        device_ring* ring;
        int64_t counted; ///< up to this position
    };

    struct surroundings {
        std::vector<leaving_edge> edges;
        std::vector<gr::block*> stock_blocks;
    };

    void count_bytes(surroundings& around);
    void sample_stock_blocks();

    std::mutex d_watching;
    std::condition_variable d_finishing;
    bool d_finished = false;
    std::map<block*, surroundings> d_running;
    findings d_findings;
    std::thread d_sampler;
};

} // namespace gr::gpudsp
