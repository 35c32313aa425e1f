// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/prefetcher.h"

#include "compute/metered_call.h"

#include <algorithm>
#include <mutex>

namespace gr::gpudsp {
namespace {

constexpr int64_t chunk_bytes = 2 << 20;
constexpr int64_t most_slots = 32;
constexpr int64_t most_threads = 12;

} // namespace

prefetcher::prefetcher(stream& queue, int64_t total_bytes, fetcher fetch)
    : d_stream(queue),
      d_total_bytes(total_bytes),
      d_chunks(ceil_div(total_bytes, chunk_bytes)),
      d_fetch(std::move(fetch)),
      d_slots(std::min(d_chunks, most_slots))
{
    d_memory.reserve(std::min(total_bytes, most_slots * chunk_bytes));
    // A quarter of the cores is left to the blocks.
    const int64_t spare_cores = std::max(std::thread::hardware_concurrency() * 3 / 4, 2U);
    for (int64_t n = std::min({ spare_cores, most_threads, d_chunks }); n > 0; --n)
        d_threads.emplace_back([this] { fetch_chunks(); });
}

prefetcher::~prefetcher()
{
    {
        const std::lock_guard lock(d_mutex);
        d_stopping = true;
    }
    d_freed.notify_all();
    for (auto& thread : d_threads)
        thread.join();
}

char* prefetcher::memory_of(int64_t chunk) const
{
    return d_memory.data() + chunk % most_slots * chunk_bytes;
}

int64_t prefetcher::bytes_of(int64_t chunk) const
{
    return std::min(chunk_bytes, d_total_bytes - chunk * chunk_bytes);
}

void prefetcher::fetch_chunks()
{
    std::unique_lock lock(d_mutex);
    for (;;) {
        d_freed.wait(lock, [&] {
            return d_stopping || d_next_to_fetch < d_next_to_free + most_slots;
        });
        if (d_stopping || d_next_to_fetch == d_chunks)
            return;
        const int64_t chunk = d_next_to_fetch++;
        slot& mine = slot_of(chunk);
        lock.unlock();
        try {
            wait_for(mine.uploaded);
            d_fetch(memory_of(chunk), chunk * chunk_bytes, bytes_of(chunk));
        } catch (...) {
            mine.failure = std::current_exception();
        }
        lock.lock();
        mine.chunk = chunk;
        d_fetched.notify_one();
    }
}

bool prefetcher::is_fetched(int64_t chunk, bool wait)
{
    std::unique_lock lock(d_mutex);
    const slot& held = slot_of(chunk);
    if (!wait)
        return held.chunk == chunk && !held.failure;
    d_fetched.wait(lock, [&] { return held.chunk == chunk; });
    if (held.failure)
        std::rethrow_exception(held.failure);
    return true;
}

int64_t prefetcher::upload(char* to, int64_t room)
{
    metered_call::before_pause(
        d_stream); // a wait for the fetchers is no time on the link
    int64_t sent = 0;
    while (sent < room && d_position < d_total_bytes) {
        const int64_t chunk = d_position / chunk_bytes;
        const int64_t used = d_position % chunk_bytes;
        if (!is_fetched(chunk, sent == 0))
            break;
        const int64_t bytes = std::min(bytes_of(chunk) - used, room - sent);
        d_stream.upload(to + sent, memory_of(chunk) + used, bytes);
        slot_of(chunk).uploaded = d_stream.record();
        sent += bytes;
        d_position += bytes;
        if (used + bytes == bytes_of(chunk)) {
            const std::lock_guard lock(d_mutex);
            ++d_next_to_free;
            d_freed.notify_one();
        }
    }
    return sent;
}

} // namespace gr::gpudsp
