// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/memory.h"

namespace gr::gpudsp {

/// Takes an engine's output to an array, in order. While the engine works on one batch,
/// the last ones cross the link.
class array_drain
{
public:
    /// The array is in host memory if `gpu` is negative.
    array_drain(stream& queue, void* array, int gpu);

    /// Where the next bytes go, in the memory of the engine's device.
    void* claim(int64_t bytes);

    /// Call once the work that writes them is queued.
    void commit();

    /// Waits until the array is complete.
    void finish();

private:
    static constexpr int depth = 3;

    stream& d_stream;
    char* d_next;
    int d_gpu;
    bool d_in_place;
    int64_t d_claimed = 0;
    int d_slot = 0;
    buffer<char> d_slots[depth];
    std::unique_ptr<stream> d_link; ///< is destroyed before the slots that it reads
    event_ptr d_emptied[depth];
};

/// Host memory that a device fills at the link's full rate. Null if the device is the
/// host, if the result is small, or if earlier results still hold too much of it.
std::shared_ptr<char> pinned_result(device& owner, std::size_t bytes);

} // namespace gr::gpudsp
