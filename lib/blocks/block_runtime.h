// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What block implementations share, and the public header hides.

#include "blocks/flowgraph_watch.h"
#include "blocks/input_port.h"
#include "blocks/output_port.h"
#include "compute/metered_call.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/gpudsp/block.h>

namespace gr::gpudsp {

struct output_layout {
    std::size_t item_bytes;
    int64_t ring_items; ///< unless the user or a reader asks for another size
};

/// A ring for samples. On a GPU half of it is a batch that dwarfs a launch; on the CPU it
/// stays in cache.
output_layout sample_output(const device& owner, std::size_t item_bytes);

/// A ring for one item a pulse.
output_layout pulse_output(const device& owner, std::size_t item_bytes);

/// A ring for frames of a spectrogram.
output_layout frame_output(const device& owner, std::size_t item_bytes);

struct block_layout {
    device& owner;
    std::vector<std::size_t> inputs;    ///< item sizes
    std::vector<output_layout> outputs; ///< all but the first are optional
};

class block_runtime
{
public:
    block_runtime(block& owner, const block_layout& layout, gr::logger_ptr log);

    block& owner() const { return d_owner; }
    stream& queue() const { return *d_stream; }
    int input_count() const { return static_cast<int>(d_inputs.size()); }
    input_port& input(int index) { return d_inputs[index]; }
    output_port& output(int index) { return d_outputs[index]; }
    bool has_output(int index) const
    {
        return index < static_cast<int>(d_outputs.size());
    }
    failure& errors() const { return *d_failure; }

    /// The output signature's type: stock to the scheduler, but built by make_ring().
    static gr::buffer_type ring_type();
    gr::buffer_sptr make_ring(int least_items);

    /// Call before each start, while no block runs.
    void prepare();

    /// Whether the scheduler has made new buffers since the last connect().
    bool is_new_stream() const;
    void connect();
    std::uint64_t streams_begun() const { return d_streams_begun; }

    /// Makes one call of the block, which a profile then counts.
    block::progress metered(const std::function<block::progress()>& step);

    /// Call when the block's thread ends.
    void leave_profile();

    bool any_output_closed() const;

    /// Sleeps until a neighbour acts or staged input is due. The scheduler's own wait
    /// knows nothing of staged input, or of blocks that any one input can wake.
    void wait_for_change();

    /// In wait_for_change(), so far.
    staging::clock::duration waited() const { return d_waited; }

    /// For a source that has made nothing, which the scheduler would leave for 250 ms.
    void ask_for_another_call() { d_owner.detail()->d_tpb.notify_msg(); }

private:
    /// Null without a profile.
    std::shared_ptr<meter> current_meter();

    /// Of the first input, or of a source's first output.
    int64_t items_so_far() const;

    block& d_owner;
    std::string d_alias;
    std::vector<output_layout> d_layouts;
    std::shared_ptr<failure> d_failure;
    std::unique_ptr<stream> d_stream;
    std::deque<input_port> d_inputs;
    std::vector<output_port> d_outputs;
    std::weak_ptr<gr::block_detail> d_connected;
    std::uint64_t d_streams_begun = 0;
    std::weak_ptr<flowgraph_watch> d_profile;
    std::weak_ptr<meter> d_meter;
    int d_rings_made = 0;
    staging::clock::duration d_waited{};
};

} // namespace gr::gpudsp
