// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/portable.h"

namespace gr::gpudsp {

/// Items [begin, end) of a stream, by absolute index. Those before `split` are kept from
/// earlier calls, and the rest are the caller's own, so that nothing large is copied.
struct item_view {
    const char* kept;
    const char* fresh;
    int64_t begin;
    int64_t split;
    int64_t end;

    GPUDSP_HD bool holds(int64_t index) const { return index >= begin && index < end; }

    /// Whether the items are all held, and next to each other in memory.
    GPUDSP_HD bool holds_together(int64_t first, int64_t count) const
    {
        return first >= split ? first + count <= end
                              : first >= begin && first + count <= split;
    }

    GPUDSP_HD const char* address(int64_t index, int64_t item_bytes) const
    {
        return index < split ? kept + (index - begin) * item_bytes
                             : fresh + (index - split) * item_bytes;
    }
};

/// The same items of several channels. As an item_view it is the first channel.
struct channel_view : item_view {
    int64_t kept_stride; ///< bytes from one channel to the next
    int64_t fresh_stride;

    GPUDSP_HD item_view of(int64_t channel) const
    {
        return { kept + channel * kept_stride, fresh + channel * fresh_stride, begin,
                 split, end };
    }
};

} // namespace gr::gpudsp
