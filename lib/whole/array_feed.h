// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/prefetcher.h"

#include <gnuradio/gpudsp/arrays.h>

#include <optional>

namespace gr::gpudsp {

/// Presents an array to an engine in batches, in the memory of the engine's device. While
/// the engine works on one batch, the next ones cross the link.
class array_feed
{
public:
    struct batch {
        const void* data;
        int64_t count;
        bool last;
    };

    array_feed(stream& queue,
               const sample_array& array,
               std::size_t item_bytes,
               std::optional<int64_t> batch_items = {});

    int64_t largest_batch() const { return d_batch_items; }

    /// Valid for work that is queued before the next call.
    batch next();

private:
    enum class route { in_place, upload, from_other_device };
    static constexpr int depth = 3;

    int64_t items_in(int64_t batch_number) const;
    const char* source_of(int64_t batch_number) const;
    char* slot_of(int64_t batch_number) const;
    void upload(int64_t batch_number);

    stream& d_stream;
    sample_array d_array;
    int64_t d_item_bytes;
    route d_route;
    int64_t d_batch_items;
    int64_t d_batches;
    int64_t d_next = 0;

    // Each is destroyed before what it may still be using.
    buffer<char> d_slots{ d_stream };
    std::unique_ptr<stream> d_link;
    std::optional<prefetcher> d_prefetcher;
    event_ptr d_uploaded[depth];
};

/// The stream that a caller's own work on a device array is ordered before.
stream& entry_stream(int gpu);

/// Whether an array on `gpu`, or on the host if that is negative, is in `owner`'s memory.
bool lies_on(const device& owner, int gpu);

/// Copies between the memory of `queue` and of another device, `gpu`, and waits.
void copy_across(stream& queue, int gpu, void* to, const void* from, int64_t bytes);

/// The stream for an array function. Device "auto" works on a device array where it lies.
class array_stream
{
public:
    array_stream(const std::string& device_name, int gpu);

    stream& operator*() const { return *d_stream; }

private:
    std::unique_ptr<stream> d_own;
    stream* d_stream;
};

} // namespace gr::gpudsp
