// SPDX-License-Identifier: GPL-3.0-or-later
#include "whole/array_drain.h"

#include "whole/array_feed.h"

#include <fmt/format.h>

namespace gr::gpudsp {

array_drain::array_drain(stream& queue, void* array, int gpu)
    : d_stream(queue),
      d_next(static_cast<char*>(array)),
      d_gpu(gpu),
      d_in_place(lies_on(queue.owner(), gpu)),
      d_slots{ buffer<char>(queue), buffer<char>(queue), buffer<char>(queue) }
{
    if (!d_in_place && gpu < 0)
        d_link = queue.owner().make_stream();
}

void* array_drain::claim(int64_t bytes)
{
    d_claimed = bytes;
    if (d_in_place)
        return d_next;
    d_stream.wait(d_emptied[d_slot]);
    return d_slots[d_slot].reserve(std::max<int64_t>(bytes, 1));
}

void array_drain::commit()
{
    if (d_link) {
        d_link->follow(d_stream);
        d_link->download(d_next, d_slots[d_slot].data(), d_claimed);
        d_emptied[d_slot] = d_link->record();
        d_slot = (d_slot + 1) % depth;
    } else if (!d_in_place) {
        copy_across(d_stream, d_gpu, d_next, d_slots[d_slot].data(), d_claimed);
    }
    d_next += d_claimed;
}

void array_drain::finish() { (d_link ? *d_link : d_stream).synchronize(); }

std::shared_ptr<char> pinned_result(device& owner, std::size_t bytes)
{
    // Pinned pages cannot be swapped out, so a program that keeps every result gets few.
    constexpr std::size_t least_bytes = 1 << 18;
    constexpr std::size_t most_held = std::size_t{ 1 } << 30;
    static std::atomic<std::size_t> held = 0;
    if (owner.is_host() || bytes < least_bytes || held + bytes > most_held)
        return nullptr;
    const memory_block block = pooled_memory(owner, memory_kind::pinned, bytes);
    held += block.bytes;
    return { block.data.get(), [block](char*) { held -= block.bytes; } };
}

// Not from the pool, which would round a large array up and keep it pinned.
std::shared_ptr<char> allocate_pinned(std::size_t bytes, const std::string& device)
{
    constexpr int64_t alignment = 64;
    gpudsp::device& owner = choose_device(device);
    void* memory =
        bytes < INT64_MAX / 2
            ? owner.allocate(memory_kind::pinned,
                             round_up(static_cast<int64_t>(bytes) + 1, alignment))
            : nullptr;
    if (memory == nullptr)
        throw device_error(
            fmt::format("there is no room for {} bytes of pinned memory", bytes));
    return { static_cast<char*>(memory),
             [&owner](char* own) { owner.release(memory_kind::pinned, own); } };
}

} // namespace gr::gpudsp
