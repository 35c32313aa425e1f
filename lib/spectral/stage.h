// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/device.h"

#include <array>

namespace gr::gpudsp {

/// Where a stage writes each of its outputs. Null stands for one that nobody wants.
using stage_outputs = std::array<void*, 5>;

/// What a caller needs in order to size its calls.
struct stage_pace {
    int64_t taken; ///< input items for every `given` output items
    int64_t given;
    int64_t batch;    ///< the most input items of all channels that a call should bring
    int64_t overhead; ///< each channel costs as much as this many more items
};

/// A spectral engine, as blocks, arrays and files drive it. Inputs and outputs are in the
/// stream's device memory, and hold each channel's items in turn. The output has the same
/// bits however the input is cut into calls.
class stage
{
public:
    virtual ~stage() = default;

    /// Begins a new stream. A stage starts out with one channel.
    virtual void reset(int64_t channels) = 0;

    virtual stage_pace pace() const = 0;

    /// The items for each channel and output that push() would now write.
    virtual int64_t output_count(int64_t count, bool last) const = 0;

    /// `last` ends the stream. Then go on pushing no items until finished(), which one
    /// call reaches if it brings a whole stream that is within the batch.
    virtual void
    push(const void* items, int64_t count, bool last, const stage_outputs& to) = 0;

    virtual bool finished() const = 0;
};

/// Frames of `bins` that make a batch: on a GPU they dwarf the launches, and on the CPU
/// they stay in cache.
inline int64_t batch_frames(const device& owner, int64_t bins)
{
    const int64_t cells = owner.gpu() >= 0 ? 1 << 24 : 1 << 16;
    return greater<int64_t>((2 * cells) >> ceil_log2(bins + 1), 1);
}

} // namespace gr::gpudsp
