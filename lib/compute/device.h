// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The hardware as the rest of the library sees it.

#include "compute/portable.h"

#include <gnuradio/gpudsp/devices.h>

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <tuple>

namespace gr::gpudsp {

class device;

/// A point in a stream's work.
class event
{
public:
    virtual ~event() = default;
    virtual bool done() = 0;
    virtual void wait() = 0;
};

/// An event that notes when it is reached.
class timestamp : public event
{
public:
    /// Both are done, and of one stream.
    virtual double seconds_since(const timestamp& earlier) const = 0;
};

/// Null stands for work that is already done.
using event_ptr = std::shared_ptr<event>;

inline void wait_for(const event_ptr& point)
{
    if (point)
        point->wait();
}

enum class memory_kind {
    device,
    pinned, ///< host memory that the device copies to and from without blocking
};

/// An unscaled DFT of any even size. The spectrum of real samples is `size / 2 + 1` bins.
struct frame_fft {
    int size;
    bool real;
    bool inverse;

    int bins() const { return real ? size / 2 + 1 : size; }

    /// Floats in a frame of samples.
    int floats() const { return real ? size : 2 * size; }

    auto key() const { return std::tuple(size, real, inverse); }
};

/// An ordered queue of work on one device, used by one thread at a time.
class stream
{
public:
    explicit stream(device& owner) : d_owner(owner) {}
    virtual ~stream() = default;

    device& owner() const { return d_owner; }

    void upload(void* to, const void* from, std::size_t bytes);
    void download(void* to, const void* from, std::size_t bytes);
    transfer_counts transfers() const { return { d_uploaded, d_downloaded }; }

    /// Within the device. The two ranges must not overlap.
    void copy(void* to, const void* from, std::size_t bytes);
    virtual void zero(void* to, std::size_t bytes) = 0;

    /// copy() for `rows` runs of `bytes`. The strides are in bytes too.
    virtual void copy_rows(void* to,
                           int64_t to_stride,
                           const void* from,
                           int64_t from_stride,
                           int64_t bytes,
                           int64_t rows) = 0;

    /// Forward, unscaled, in place: `count` frames of 2^order points, which are one frame
    /// or at most device::fft_points(). Up to device::fft_room() may be overwritten.
    virtual void fft(cfloat* frames, int order, int64_t count) = 0;

    /// Transforms `count` frames, each to the same bits whatever the count. Both arrays
    /// need room for a multiple of device::frame_batch(). An inverse spoils its input.
    virtual void
    transform(const frame_fft& kind, void* from, void* to, int64_t count) = 0;

    virtual event_ptr record() = 0;
    virtual std::shared_ptr<timestamp> stamp() = 0;

    /// Holds later work back until `point`, which belongs to the same device.
    virtual void wait(const event_ptr& point) = 0;

    /// Holds later work back until what `other` has queued so far is done.
    void follow(stream& other)
    {
        if (&other != this)
            wait(other.record());
    }

    virtual void synchronize() = 0;

    /// synchronize() for destructors. A device that has failed runs nothing more.
    void settle() noexcept;

    /// Bytes of the pool that its buffers hold.
    std::atomic<int64_t>& pooled_bytes(memory_kind kind)
    {
        return d_pooled[static_cast<int>(kind)];
    }

private:
    /// Between any two kinds of memory.
    virtual void queue_copy(void* to, const void* from, std::size_t bytes) = 0;

    device& d_owner;
    std::atomic<int64_t> d_pooled[2]{};
    std::atomic<uint64_t> d_uploaded = 0;
    std::atomic<uint64_t> d_downloaded = 0;
};

/// The stream of a device whose kernels are host functions.
class host_stream : public stream
{
public:
    using stream::stream;

    void run(std::function<void()> kernel);

    void zero(void* to, std::size_t bytes) final;
    void copy_rows(void* to,
                   int64_t to_stride,
                   const void* from,
                   int64_t from_stride,
                   int64_t bytes,
                   int64_t rows) final;
    void fft(cfloat* frames, int order, int64_t count) final;
    void transform(const frame_fft& kind, void* from, void* to, int64_t count) final;

private:
    virtual void enqueue(std::function<void()> work) = 0;
    void queue_copy(void* to, const void* from, std::size_t bytes) final;
};

class device
{
public:
    virtual ~device() = default;

    virtual std::string name() const = 0;

    /// The CUDA device's number, or -1.
    virtual int gpu() const { return -1; }

    /// Whether device memory is host memory and work is done before each call returns.
    virtual bool is_host() const { return false; }

    virtual std::unique_ptr<stream> make_stream() = 0;

    /// One whose kernels go ahead of other streams' that are waiting for room.
    virtual std::unique_ptr<stream> make_urgent_stream() { return make_stream(); }

    /// Returns null where memory has run out. Use pooled_memory() instead.
    virtual void* allocate(memory_kind kind, std::size_t bytes) = 0;
    virtual void release(memory_kind kind, void* memory) noexcept = 0;

    /// Device memory that appears twice in a row. `bytes` is a multiple of ring_unit().
    virtual std::shared_ptr<char> map_twice(std::size_t bytes) = 0;
    virtual std::size_t ring_unit() const = 0;

    /// Makes host memory pinned for as long as the result lives.
    virtual std::shared_ptr<void> pin(void* /*memory*/, std::size_t /*bytes*/)
    {
        return nullptr;
    }
    virtual bool is_pinned(const void* /*memory*/) const { return false; }

    /// How many points one stream::fft() call should transform at the most.
    virtual int64_t fft_points() const = 0;

    /// How many points stream::fft() may touch when it is given `points`.
    virtual int64_t fft_room(int64_t points) const { return points; }

    /// Frames that stream::transform() takes at a time: as many as stay in cache.
    int64_t frame_batch(const frame_fft& kind) const
    {
        return greater((gpu() >= 0 ? 1 << 22 : 1 << 16) / kind.floats(), 1);
    }
};

device& cpu_device();

/// Separate host memory as the device and a thread as each stream. It lets the tests
/// exercise transfers and ordering without a GPU. There are two, for edges between GPUs.
device& emulated_device(bool second = false);

/// The device named "auto", "cpu", "cuda", "cuda:N", "emulated" or "emulated:1". Devices
/// live forever.
device& choose_device(const std::string& name);

/// Host memory that appears twice in a row. `bytes` is a multiple of the page size.
std::shared_ptr<char> map_host_twice(std::size_t bytes);

struct resource_counters {
    std::atomic<uint64_t> allocations = 0;
    std::atomic<uint64_t> fft_plans = 0;
    std::atomic<uint64_t> compilations = 0;
};

resource_counters& resources();

} // namespace gr::gpudsp
