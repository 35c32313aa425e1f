// SPDX-License-Identifier: GPL-3.0-or-later
// The two devices whose kernels are host functions.

#include "compute/device.h"
#include "compute/host_fft.h"
#include "compute/metered_call.h"

#include <unistd.h>

#include <condition_variable>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

namespace gr::gpudsp {
void host_stream::run(std::function<void()> kernel)
{
    metered_call::before_work(*this);
    enqueue(std::move(kernel));
}

void host_stream::queue_copy(void* to, const void* from, std::size_t bytes)
{
    enqueue([=] { std::memcpy(to, from, bytes); });
}

void host_stream::copy_rows(void* to,
                            int64_t to_stride,
                            const void* from,
                            int64_t from_stride,
                            int64_t bytes,
                            int64_t rows)
{
    for (int64_t row = 0; row < rows; ++row)
        copy(static_cast<char*>(to) + row * to_stride,
             static_cast<const char*>(from) + row * from_stride, bytes);
}

void host_stream::zero(void* to, std::size_t bytes)
{
    run([=] { std::memset(to, 0, bytes); });
}

void host_stream::fft(cfloat* frames, int order, int64_t count)
{
    const frame_fft kind{ 1 << order, false, false };
    run([=, &plan = host_fft::of(kind, true)] { plan.transform(frames, frames, count); });
}

void host_stream::transform(const frame_fft& kind, void* from, void* to, int64_t count)
{
    run([=, &plan = host_fft::of(kind, false)] { plan.transform(from, to, count); });
}

namespace {

class host_timestamp : public timestamp
{
public:
    bool done() override { return true; }
    void wait() override {}

    double seconds_since(const timestamp& earlier) const final
    {
        return in_seconds(d_reached -
                          static_cast<const host_timestamp&>(earlier).d_reached);
    }

protected:
    profile_clock::time_point d_reached = profile_clock::now();
};

class threaded_event final : public host_timestamp
{
public:
    void complete()
    {
        d_reached = profile_clock::now();
        d_promise.set_value();
    }

    bool done() override
    {
        return d_future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }

    void wait() override
    {
        const device_wait waiting;
        d_future.wait();
    }

private:
    std::promise<void> d_promise;
    std::shared_future<void> d_future = d_promise.get_future();
};

class immediate_stream final : public host_stream
{
public:
    using host_stream::host_stream;

    ~immediate_stream() override { metered_call::before_pause(*this); }

    event_ptr record() override { return nullptr; }
    std::shared_ptr<timestamp> stamp() override
    {
        return std::make_shared<host_timestamp>();
    }
    void wait(const event_ptr&) override {}
    void synchronize() override { metered_call::before_pause(*this); }

private:
    void enqueue(std::function<void()> work) override { work(); }
};

class threaded_stream final : public host_stream
{
public:
    using host_stream::host_stream;

    ~threaded_stream() override
    {
        metered_call::before_pause(*this);
        enqueue(nullptr);
        d_worker.join();
    }

    event_ptr record() override { return stamp(); }

    std::shared_ptr<timestamp> stamp() override
    {
        auto point = std::make_shared<threaded_event>();
        enqueue([point] { point->complete(); });
        return point;
    }

    void wait(const event_ptr& point) override
    {
        metered_call::before_pause(*this);
        enqueue([point] { wait_for(point); });
    }

    void synchronize() override { record()->wait(); }

private:
    void enqueue(std::function<void()> work) override
    {
        const std::lock_guard lock(d_mutex);
        d_queue.push_back(std::move(work));
        d_queued.notify_one();
    }

    std::function<void()> next_kernel()
    {
        std::unique_lock lock(d_mutex);
        if (d_queue.empty()) {
            d_queued.wait(lock, [&] { return !d_queue.empty(); });
            // Starting late, as a GPU does, exposes a missing wait.
            lock.unlock();
            std::this_thread::sleep_for(std::chrono::microseconds(50));
            lock.lock();
        }
        auto kernel = std::move(d_queue.front());
        d_queue.pop_front();
        return kernel;
    }

    std::mutex d_mutex;
    std::condition_variable d_queued;
    std::deque<std::function<void()>> d_queue;
    std::thread d_worker{ [this] {
        while (const auto kernel = next_kernel())
            kernel();
    } };
};

template <class Stream>
class host_device final : public device
{
public:
    explicit host_device(std::string name) : d_name(std::move(name)) {}

    bool is_host() const override { return std::is_same_v<Stream, immediate_stream>; }
    std::string name() const override { return d_name; }

    std::unique_ptr<stream> make_stream() override
    {
        return std::make_unique<Stream>(*this);
    }

    void* allocate(memory_kind, std::size_t bytes) override
    {
        constexpr std::size_t widest_vector = 64;
        return std::aligned_alloc(widest_vector, bytes);
    }

    void release(memory_kind, void* memory) noexcept override { std::free(memory); }

    std::shared_ptr<char> map_twice(std::size_t bytes) override
    {
        return map_host_twice(bytes);
    }

    std::size_t ring_unit() const override { return sysconf(_SC_PAGESIZE); }

    /// Small enough to stay in a core's own cache.
    int64_t fft_points() const override { return 1 << 14; }

private:
    std::string d_name;
};

} // namespace

device& cpu_device()
{
    static auto* const cpu = new host_device<immediate_stream>("cpu");
    return *cpu;
}

device& emulated_device(bool second)
{
    static auto* const one = new host_device<threaded_stream>("emulated");
    static auto* const other = new host_device<threaded_stream>("emulated:1");
    return second ? *other : *one;
}

} // namespace gr::gpudsp
