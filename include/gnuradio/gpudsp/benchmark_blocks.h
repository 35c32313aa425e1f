// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The ends of a flowgraph that times the blocks between them.

#include <chrono>
#include <gnuradio/gpudsp/block.h>
#include <gnuradio/sync_block.h>

namespace gr::gpudsp {

/// Copies `length` items to pinned memory, and uploads them over and over, `count` in
/// all.
GPUDSP_API std::shared_ptr<block> make_pinned_source(const void* items,
                                                     std::int64_t length,
                                                     std::size_t item_bytes,
                                                     std::int64_t count,
                                                     const std::string& device);

/// Sends `count` zeros, at no cost once its ring is full of them.
GPUDSP_API std::shared_ptr<block>
make_device_source(std::size_t item_bytes, std::int64_t count, const std::string& device);

/// Takes items without downloading them, and ends once they have all been written.
GPUDSP_API std::shared_ptr<block> make_device_sink(std::size_t item_bytes,
                                                   const std::string& device);

/// A stock block that plays items over and over as a radio would: each buffer when its
/// last item is due, and none is dropped.
class GPUDSP_API paced_source final : public gr::sync_block
{
public:
    struct pace {
        double rate;
        std::int64_t buffer;
        std::int64_t count; ///< in all
    };

    paced_source(std::string items, int item_bytes, const pace& timing);

    /// After the run, the time of item 0 in seconds of the steady clock.
    double began() const;

    int work(int most, gr_vector_const_void_star&, gr_vector_void_star& outputs) override;

private:
    std::string d_items;
    std::int64_t d_item_bytes;
    pace d_pace;
    std::chrono::steady_clock::time_point d_began;
    std::int64_t d_sent = 0;
};

} // namespace gr::gpudsp
