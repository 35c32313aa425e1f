// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/device_ring.h"

#include "compute/metered_call.h"

#include <gnuradio/block.h>
#include <gnuradio/buffer_double_mapped.h>
#include <gnuradio/buffer_reader.h>
#include <gnuradio/gpudsp/errors.h>

#include <fmt/format.h>

#include <mutex>
#include <utility>

namespace gr::gpudsp {
namespace {

thread_local bool thread_waits_itself = false;

// Not a multiple of the item size, which for a frame of 1,025 bins would take 2 GiB. An
// item that straddles the end is whole in the second mapping.
int64_t ring_bytes(device& owner, int64_t least_items, std::size_t item_bytes)
{
    constexpr int64_t most_bytes = 1 << 30;
    const int64_t bytes = round_up(least_items * static_cast<int64_t>(item_bytes),
                                   static_cast<int64_t>(owner.ring_unit()));
    if (bytes > most_bytes)
        throw parameter_error(fmt::format(
            "an output buffer of {} items of {} bytes is over the limit of 1 GiB; lower "
            "min_output_buffer, or the history or output multiple of the blocks it feeds",
            least_items, item_bytes));
    return bytes;
}

/// A reader with history reads from before the item that its counter, and so its tags,
/// stand at. GNU Radio sets that up only for a new reader.
struct reader_index : gr::buffer_reader {
    static unsigned& of(gr::buffer_reader& reader)
    {
        return reader.*&reader_index::d_read_index;
    }
};

auto key_of(const gr::buffer_reader& reader)
{
    return std::pair(&reader, reader.link()->unique_id());
}

} // namespace

device_ring::device_ring(device& owner,
                         int64_t least_items,
                         std::size_t item_bytes,
                         gr::block_sptr writer,
                         std::shared_ptr<failure> writer_failure)
    : gr::buffer(
          gr::buffer_mapping_type::double_mapped,
          static_cast<int>(ring_bytes(owner, least_items, item_bytes) / item_bytes),
          item_bytes,
          1,
          1,
          std::move(writer)),
      d_owner(owner),
      d_bytes(ring_bytes(owner, least_items, item_bytes)),
      d_failure(std::move(writer_failure))
{
    d_bufsize = d_bytes / item_bytes;
    // Until a page of it is touched, the mirror is only address space.
    d_host = map_host_twice(d_bytes);
    d_base = d_host.get();
}

void device_ring::shrink_to(int64_t items)
{
    constexpr int64_t page_bytes = 4096; // as a stock buffer is rounded
    const auto item_bytes = static_cast<int64_t>(d_sizeof_item);
    d_bufsize = std::min(round_up(items * item_bytes, page_bytes), d_bytes) / item_bytes;
}

void device_ring::adopt_this_thread() { thread_waits_itself = true; }

int64_t device_ring::byte_of(int64_t position) const
{
    // A reader's history lies before position 0.
    return (position % d_bytes * static_cast<int64_t>(d_sizeof_item) + d_bytes) % d_bytes;
}

void* device_ring::claim(stream& queue, int64_t count)
{
    if (!d_device) { // not before, since some outputs are never written
        const device_wait setting_up(device_wait::purpose::setup);
        d_device = d_owner.is_host() ? d_host : d_owner.map_twice(d_bytes);
    }
    for (const auto& [reader, reads] : d_read_in_place)
        queue.wait(reads.covering(d_published + count - d_bufsize));
    return d_device.get() + byte_of(d_published);
}

void device_ring::publish(stream& queue, int64_t count)
{
    if (!d_owner.is_host()) {
        if (!d_read_in_place.empty())
            d_written.mark(d_published + count, queue.record());
        if (nreaders() > d_read_in_place.size())
            mirror(queue, count);
    }
    d_published += count;
}

void device_ring::mirror(stream& queue, int64_t count)
{
    if (!d_pinned) {
        const device_wait setting_up(device_wait::purpose::setup);
        d_pinned = d_owner.pin(d_host.get(), d_bytes);
    }
    // Only the first of the mirror's two mappings is pinned.
    const int64_t first = byte_of(d_published);
    const int64_t bytes = count * static_cast<int64_t>(d_sizeof_item);
    const int64_t to_end = std::min(bytes, d_bytes - first);
    queue.download(d_host.get() + first, d_device.get() + first, to_end);
    queue.download(d_host.get(), d_device.get(), bytes - to_end);
    d_mirrored.mark(d_published + count, queue.record());
}

void device_ring::remember_readers()
{
    d_read_in_place.clear();
    d_unread = unread_items{ {}, d_item_tags, d_origin };
    for (const auto* reader : d_readers)
        d_unread->readers[key_of(*reader)] = {
            static_cast<int64_t>(nitems_written() - reader->nitems_read()),
            reader->items_available()
        };
}

void device_ring::restore_readers()
{
    auto unread = std::exchange(d_unread, std::nullopt);
    if (!unread || nitems_written() != 0)
        return;
    int64_t backlog = 0;
    for (const auto* reader : d_readers)
        backlog = std::max(backlog, unread->readers[key_of(*reader)].unread);
    d_origin = d_published - backlog;
    d_last_min_items_read = 0;
    update_write_pointer(static_cast<int>(backlog));
    for (auto* reader : d_readers) {
        const reader_place place = unread->readers[key_of(*reader)];
        reader->update_read_pointer(static_cast<int>(backlog - place.unread));
        reader_index::of(*reader) = index_sub(backlog, place.available);
    }

    const uint64_t dropped = d_origin - unread->origin;
    for (auto [offset, tag] : unread->tags) {
        tag.offset = offset - dropped;
        if (offset >= dropped)
            add_item_tag(tag);
    }
}

// The scheduler lets no block work until all have started, so after this the map's keys
// stay as they are.
void device_ring::read_in_place(const gr::buffer_reader& reader)
{
    const std::lock_guard lock(d_joining);
    d_read_in_place[&reader];
}

int64_t device_ring::position_of(const gr::buffer_reader& reader) const
{
    return d_origin + static_cast<int64_t>(reader.nitems_read());
}

const void* device_ring::on_device(stream& queue, int64_t position, int64_t count) const
{
    queue.wait(d_written.covering(position + count));
    return d_device.get() + byte_of(position);
}

const void* device_ring::on_host(int64_t position, int64_t count) const
{
    wait_for(d_mirrored.covering(position + count));
    return d_host.get() + byte_of(position);
}

void device_ring::release(const gr::buffer_reader& reader, stream& queue, int64_t end)
{
    d_read_in_place.at(&reader).mark(end, queue.record());
}

int device_ring::space_available()
{
    int most_unread = 0;
    uint64_t least_read = nitems_written();
    for (const auto* reader : d_readers) {
        most_unread = std::max(most_unread, reader->items_available());
        least_read = std::min(least_read, reader->nitems_read());
    }
    // One round late: a block's tags are passed on after it has consumed their items.
    if (least_read != d_last_min_items_read)
        prune_tags(std::exchange(d_last_min_items_read, least_read));
    return static_cast<int>(d_bufsize) - 1 - most_unread;
}

void* device_ring::write_pointer() { return d_host.get() + byte_of(d_published); }

const void* device_ring::_read_pointer(unsigned read_index)
{
    if (!thread_waits_itself) {
        ++d_awaiting;
        try {
            wait_for(d_mirrored.covering(d_published));
        } catch (const device_error&) {
            d_failure->keep(std::current_exception());
        }
        --d_awaiting;
    }
    // Every reader is less than a ring behind the writer, which settles its lap.
    const int64_t published = d_published;
    const int64_t behind = (published - d_origin + d_bufsize - read_index) % d_bufsize;
    return d_host.get() + byte_of(published - behind);
}

gr::buffer_type device_ring::get_buffer_type() const
{
    return gr::buffer_double_mapped::type;
}

unsigned device_ring::index_add(unsigned a, unsigned b) { return (a + b) % d_bufsize; }

unsigned device_ring::index_sub(unsigned a, unsigned b)
{
    return (a + d_bufsize - b) % d_bufsize;
}

} // namespace gr::gpudsp
