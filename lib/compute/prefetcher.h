// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/memory.h"

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace gr::gpudsp {

/// Brings a long run of bytes to a device in order. One thread cannot fill the link, so
/// several fetch chunks into pinned memory ahead of the uploads.
class prefetcher
{
public:
    /// Called from several threads at once. What it throws comes out of upload().
    using fetcher = std::function<void(char* to, int64_t position, int64_t bytes)>;

    prefetcher(stream& queue, int64_t total_bytes, fetcher fetch);
    ~prefetcher();

    /// Queues the next bytes: at least one unless none is left, and at most `room`.
    /// Returns how many.
    int64_t upload(char* to, int64_t room);

private:
    struct slot {
        int64_t chunk = -1; ///< the chunk that it holds
        std::exception_ptr failure;
        event_ptr uploaded;
    };

    void fetch_chunks();
    char* memory_of(int64_t chunk) const;
    int64_t bytes_of(int64_t chunk) const;
    slot& slot_of(int64_t chunk) { return d_slots[chunk % d_slots.size()]; }
    bool is_fetched(int64_t chunk, bool wait);

    stream& d_stream;
    const int64_t d_total_bytes;
    const int64_t d_chunks;
    const fetcher d_fetch;
    std::vector<slot> d_slots;
    buffer<char> d_memory{ d_stream, memory_kind::pinned };
    int64_t d_position = 0;

    std::mutex d_mutex;
    std::condition_variable d_fetched;
    std::condition_variable d_freed;
    int64_t d_next_to_fetch = 0;
    int64_t d_next_to_free = 0;
    bool d_stopping = false;
    std::vector<std::thread> d_threads;
};

} // namespace gr::gpudsp
