// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/device_ring.h"
#include "blocks/staging.h"

#include <gnuradio/block.h>
#include <gnuradio/gpudsp/sample_format.h>

namespace gr::gpudsp {

/// A block's input, in the memory of the block's device wherever it comes from.
class input_port
{
public:
    struct span {
        const void* data;
        int64_t count;
        bool last; ///< nothing will follow these items
    };

    input_port(gr::block& owner, int index, stream& queue);

    /// Call from start(). Keeps what is staged.
    void connect();

    /// Makes batches of a stock writer's small calls on the CPU too, as on other devices.
    void gather_stock_calls();

    gr::block_sptr writer() const;

    /// Throws a parameter_error if the writer is known to send another format.
    void expect(sample_format format) const;

    /// Up to `most` items, valid for work queued before consume().
    span peek(int64_t most);

    /// The tags of `count` items from peek(), with offsets counted from the first item.
    /// Those of the first `skipped` are left out.
    std::vector<gr::tag_t> peek_tags(int64_t count, int64_t skipped = 0) const;

    void consume(int64_t count);
    int64_t consumed() const { return d_consumed; }

    /// Waits for the block's stream, and meanwhile keeps a stock writer moving.
    void gather_until_idle();

    /// When staged items want another look.
    std::optional<staging::clock::time_point> deadline() const;

    /// How many items the writer sent before the next one, as far as can be known.
    int64_t position() const;

private:
    span unread() const;
    const void* on_host(int64_t count) const;
    std::vector<gr::tag_t> unread_tags(int64_t count, int64_t skipped = 0) const;
    void advance(int64_t count);
    bool gather();
    span peek_staged();

    gr::block& d_owner;
    int d_index;
    stream& d_stream;
    gr::buffer_reader* d_reader = nullptr;
    device_ring* d_ring = nullptr;
    bool d_in_place = false;
    std::optional<staging> d_staging;
    std::deque<gr::tag_t> d_staged_tags;
    int64_t d_advanced = 0;
    int64_t d_consumed = 0;
};

} // namespace gr::gpudsp
