// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/item_view.h"
#include "compute/memory.h"

namespace gr::gpudsp {

/// The part of a stream that an engine still needs once its caller's memory is gone.
/// Each item is copied a bounded number of times, however small the calls are.
class history
{
public:
    /// `usual_items` of room are set aside at once.
    history(stream& queue,
            std::size_t item_bytes,
            int64_t first_index = 0,
            int64_t usual_items = 0);

    /// Begins a new stream of `channels` at index 0.
    void reset(int64_t channels);

    /// What is kept, followed by `count` new items of each channel in turn.
    channel_view extended_by(const void* items, int64_t count) const;

    /// Keeps the latest view from `first` on. It stays readable until the next call.
    void keep(const item_view& view, int64_t first);

    int64_t begin() const { return d_begin; }
    int64_t end() const { return d_end; }

private:
    /// Bytes that each channel has in the current store.
    int64_t stride() const;

    stream& d_stream;
    int64_t d_item_bytes;
    int64_t d_channels = 1;
    buffer<char> d_stores[2];
    int d_current = 0;
    int64_t d_stored_from; ///< the index at the start of the current store
    int64_t d_begin;
    int64_t d_end;
};

} // namespace gr::gpudsp
