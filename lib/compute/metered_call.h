// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/meter.h"

namespace gr::gpudsp {

/// While it lives, what this thread queues on any stream is charged to a meter. Streams
/// get a timestamp wherever their kind of work changes, or they wait.
class metered_call
{
public:
    /// Without a meter it is only an NVTX range. `queue` must outlive it.
    metered_call(const std::string& name, stream& queue, std::shared_ptr<meter> charged);

    /// For a whole job, whose meter the profile keeps under that name.
    metered_call(const std::string& name, stream& queue);

    ~metered_call();
    metered_call(const metered_call&) = delete;
    metered_call& operator=(const metered_call&) = delete;

    void set_batch(int64_t items) { d_record.batch = items; }

    // These do nothing outside a call.

    static void
    before_work(stream& queue, activity kind = activity::kernels, std::size_t bytes = 0);

    /// Call before the stream waits, falls idle or is destroyed.
    static void before_pause(stream& queue) noexcept;

    /// Likewise for all of this thread's streams.
    static void before_idling() noexcept;

private:
    friend class device_wait;
    friend class named_range;

    struct open_span {
        stream* queue;
        activity kind;
        std::shared_ptr<timestamp> from;
    };

    void note_memory();

    stream& d_stream;
    std::shared_ptr<meter> d_meter;
    metered_call* d_outer;
    call_record d_record;
    std::vector<open_span> d_open;
    int d_waits = 0;
};

/// While it lives, this thread is waiting for a device or a neighbour, and not working.
class device_wait
{
public:
    enum class purpose {
        work,
        setup, ///< an allocation or a plan, which a long run makes no more often
    };

    explicit device_wait(purpose reason = purpose::work);
    ~device_wait();
    device_wait(const device_wait&) = delete;
    device_wait& operator=(const device_wait&) = delete;

private:
    metered_call* d_call;
    purpose d_reason;
    profile_clock::time_point d_began;
};

} // namespace gr::gpudsp
