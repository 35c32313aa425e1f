// SPDX-License-Identifier: GPL-3.0-or-later
#include "whole/array_feed.h"

#include <algorithm>
#include <cstring>
#include <map>

namespace gr::gpudsp {
namespace {

constexpr int64_t resident_batch_items = 1 << 28;
constexpr int64_t cached_batch_items = 1 << 17;
constexpr int64_t link_batch_bytes = 32 << 20;

/// Below this, starting threads costs more than the driver's own slow copy.
constexpr int64_t least_prefetched_bytes = 8 << 20;

device& device_of(int gpu) { return choose_device("cuda:" + std::to_string(gpu)); }

} // namespace

stream& entry_stream(int gpu)
{
    // For each thread, so that one caller does not wait for another's work.
    thread_local std::map<int, std::unique_ptr<stream>> streams;
    auto& found = streams[gpu];
    if (!found)
        found = device_of(gpu).make_stream();
    return *found;
}

bool lies_on(const device& owner, int gpu)
{
    return gpu < 0 ? owner.is_host() : gpu == owner.gpu();
}

void copy_across(stream& queue, int gpu, void* to, const void* from, int64_t bytes)
{
    queue.synchronize();
    stream& other = entry_stream(gpu);
    other.copy(to, from, bytes);
    other.synchronize();
}

array_stream::array_stream(const std::string& device_name, int gpu)
{
    const bool follows_array =
        gpu >= 0 && (device_name == "auto" || device_name == "cuda");
    if (!follows_array)
        d_own = choose_device(device_name).make_stream();
    d_stream = follows_array ? &entry_stream(gpu) : d_own.get();
}

array_feed::array_feed(stream& queue,
                       const sample_array& array,
                       std::size_t item_bytes,
                       std::optional<int64_t> batch_items)
    : d_stream(queue), d_array(array), d_item_bytes(static_cast<int64_t>(item_bytes))
{
    device& target = queue.owner();
    const bool resident = lies_on(target, array.gpu);
    d_route = resident        ? route::in_place
              : array.gpu < 0 ? route::upload
                              : route::from_other_device;
    const int64_t most = !resident          ? link_batch_bytes / d_item_bytes
                         : target.is_host() ? cached_batch_items
                                            : resident_batch_items;
    d_batch_items = std::clamp<int64_t>(array.count, 1,
                                        std::max<int64_t>(batch_items.value_or(most), 1));
    d_batches = std::max<int64_t>(ceil_div(array.count, d_batch_items), 1);

    if (resident) {
        if (array.gpu >= 0)
            queue.follow(entry_stream(array.gpu));
        return;
    }
    d_slots.reserve(std::min<int64_t>(d_batches, depth) * d_batch_items * d_item_bytes);
    if (d_route == route::from_other_device)
        return;
    d_link = target.make_stream();
    const int64_t bytes = array.count * d_item_bytes;
    if (bytes >= least_prefetched_bytes && !target.is_pinned(array.data))
        d_prefetcher.emplace(
            *d_link, bytes,
            [from = source_of(0)](char* to, int64_t position, int64_t size) {
                std::memcpy(to, from + position, size);
            });
    for (int64_t number = 0; number < depth - 1; ++number)
        upload(number);
}

int64_t array_feed::items_in(int64_t batch_number) const
{
    return std::min(d_batch_items, d_array.count - batch_number * d_batch_items);
}

const char* array_feed::source_of(int64_t batch_number) const
{
    return static_cast<const char*>(d_array.data) +
           batch_number * d_batch_items * d_item_bytes;
}

char* array_feed::slot_of(int64_t batch_number) const
{
    return d_slots.data() + batch_number % depth * d_batch_items * d_item_bytes;
}

void array_feed::upload(int64_t batch_number)
{
    if (batch_number >= d_batches)
        return;
    if (batch_number >= depth)
        d_link->follow(d_stream); // the slot's earlier batch is still being read
    char* slot = slot_of(batch_number);
    const int64_t bytes = items_in(batch_number) * d_item_bytes;
    if (d_prefetcher) {
        for (int64_t sent = 0; sent < bytes;)
            sent += d_prefetcher->upload(slot + sent, bytes - sent);
    } else {
        d_link->upload(slot, source_of(batch_number), bytes);
    }
    d_uploaded[batch_number % depth] = d_link->record();
}

array_feed::batch array_feed::next()
{
    const int64_t number = d_next++;
    if (d_route == route::upload) {
        upload(number + depth - 1);
        d_stream.wait(d_uploaded[number % depth]);
    } else if (d_route == route::from_other_device) {
        copy_across(d_stream, d_array.gpu, slot_of(number), source_of(number),
                    items_in(number) * d_item_bytes);
    }
    return { d_route == route::in_place ? source_of(number) : slot_of(number),
             items_in(number), d_next == d_batches };
}

} // namespace gr::gpudsp
