// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/device_ring.h"

#include <gnuradio/block.h>

namespace gr::gpudsp {

/// A block's output, in the memory of the block's device.
class output_port
{
public:
    /// Make it in start().
    output_port(gr::block& owner, int index, stream& queue);

    int64_t item_bytes() const { return static_cast<int64_t>(d_ring->get_sizeof_item()); }

    int64_t produced() const { return d_ring->published(); }

    /// Items that may be written now.
    int64_t room() const;

    /// Where the next `count` items go.
    template <class T>
    T* claim(int64_t count)
    {
        return static_cast<T*>(d_ring->claim(d_stream, count));
    }

    /// Call once the work that writes them is queued. Tag offsets count from the first.
    void produce(int64_t count, const std::vector<gr::tag_t>& tags = {});

    /// Writes as many of `count` items in device memory as fit, and returns how many.
    int64_t copy_from(const void* items, int64_t count);

    /// Whether any reader but a placeholder is connected.
    bool is_wanted() const;

    /// Whether a reader has finished, after which nothing more can be delivered.
    bool is_closed() const;

private:
    gr::block& d_owner;
    int d_index;
    stream& d_stream;
    device_ring* d_ring;
};

} // namespace gr::gpudsp
