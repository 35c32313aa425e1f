// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/failure.h"
#include "blocks/timeline.h"

#include <gnuradio/buffer.h>
#include <gnuradio/buffer_type.h>

#include <atomic>
#include <map>
#include <mutex>
#include <optional>

namespace gr::gpudsp {

/// A GNU Radio buffer in device memory. The scheduler takes it for its own double-mapped
/// buffer, so any block can read it: those on the ring's device in place, and the others
/// from a host mirror that is filled only if one of them is connected.
///
/// A position counts items since the ring was made. Unlike GNU Radio's counters, it goes
/// on across lock() and unlock().
class device_ring final : public gr::buffer
{
public:
    device_ring(device& owner,
                int64_t least_items,
                std::size_t item_bytes,
                gr::block_sptr writer,
                std::shared_ptr<failure> writer_failure);

    /// Holds about `items` at the most, though its memory comes in larger units. Call it
    /// before there are readers.
    void shrink_to(int64_t items);

    device& owner() const { return d_owner; }
    int64_t bytes() const { return d_bytes; }
    int64_t published() const { return d_published; }

    /// Whether a stock reader is waiting for a download.
    bool is_awaited() const { return d_awaiting > 0; }

    /// Tells rings that the calling thread's block does its own waiting.
    static void adopt_this_thread();

    // For the writer.

    /// Device memory for the next `count` items, once its earlier readers are done.
    void* claim(stream& queue, int64_t count);

    /// Call once the work that fills `count` claimed items is queued.
    void publish(stream& queue, int64_t count);

    /// unlock() zeroes every counter and clears the tags, which would drop what is
    /// unread. Call the first while no block runs, and the second from start().
    void remember_readers();
    void restore_readers();

    // For readers.

    void read_in_place(const gr::buffer_reader& reader);
    bool is_read_in_place(const gr::buffer_reader& reader) const
    {
        return d_read_in_place.count(&reader) > 0;
    }
    int64_t position_of(const gr::buffer_reader& reader) const;
    const void* on_device(stream& queue, int64_t position, int64_t count) const;
    const void* on_host(int64_t position, int64_t count) const;

    /// Call once the reader's work on everything before `end` is queued.
    void release(const gr::buffer_reader& reader, stream& queue, int64_t end);

    // For the scheduler.

    int space_available() override;
    void post_work(int) override {}
    void* write_pointer() override;

    /// After a call that produced nothing, the scheduler would wait here until no reader
    /// is at work, so that the buffer can move its items. A ring never moves them.
    void on_lock(gr::thread::scoped_lock&) override {}
    void on_unlock() override {}
    const void* _read_pointer(unsigned read_index) override;

    /// Pure virtual in releases after 3.10.12, and absent before.
    // NOLINTNEXTLINE(modernize-use-override)
    gr::buffer_type get_buffer_type() const;

private:
    using reader_key = std::pair<const gr::buffer_reader*, long>;

    struct reader_place {
        int64_t unread = 0;
        int64_t available = 0; ///< those, and its history
    };

    struct unread_items {
        std::map<reader_key, reader_place> readers;
        std::multimap<uint64_t, gr::tag_t> tags;
        int64_t origin; ///< of the tags' offsets
    };

    unsigned index_add(unsigned a, unsigned b) override;
    unsigned index_sub(unsigned a, unsigned b) override;

    int64_t byte_of(int64_t position) const;
    void mirror(stream& queue, int64_t count);

    device& d_owner;
    int64_t d_bytes;
    std::shared_ptr<failure> d_failure;
    std::shared_ptr<char> d_host;
    std::shared_ptr<char> d_device;
    std::shared_ptr<void> d_pinned;

    int64_t d_origin = 0; ///< the position at which GNU Radio's counters are zero
    std::atomic<int64_t> d_published = 0;
    std::atomic<int> d_awaiting = 0;
    timeline d_written;
    timeline d_mirrored;
    std::mutex d_joining;
    std::map<const gr::buffer_reader*, timeline> d_read_in_place;
    std::optional<unread_items> d_unread;
};

} // namespace gr::gpudsp
