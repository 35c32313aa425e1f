// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/cuda_stream.h"

#include "compute/cuda_device.h"
#include "compute/cuda_fft.h"
#include "compute/metered_call.h"

#include <map>
#include <mutex>
#include <vector>

namespace gr::gpudsp {
namespace {

/// Streams and events are reused, since making one costs as much as a small job.
template <class Handle>
class recycled
{
public:
    using maker = cudaError_t (*)(Handle*, unsigned);

    recycled(int gpu, maker make, unsigned flags) : d_kind(gpu, make)
    {
        const std::lock_guard lock(store().mutex);
        if (auto& idle = store().idle[d_kind]; !idle.empty()) {
            d_handle = idle.back();
            idle.pop_back();
            return;
        }
        const current_gpu current(gpu);
        check_cuda(make(&d_handle, flags), "creating a stream or an event");
    }
    recycled(const recycled&) = delete;
    recycled& operator=(const recycled&) = delete;

    ~recycled()
    {
        const std::lock_guard lock(store().mutex);
        store().idle[d_kind].push_back(d_handle);
    }

    Handle get() const { return d_handle; }

private:
    struct shelves {
        std::mutex mutex;
        std::map<std::pair<int, maker>, std::vector<Handle>> idle;
    };

    static shelves& store()
    {
        static auto* const all = new shelves;
        return *all;
    }

    std::pair<int, maker> d_kind;
    Handle d_handle = nullptr;
};

cudaError_t create_timed(cudaEvent_t* handle, unsigned)
{
    return cudaEventCreate(handle);
}

class cuda_event final : public timestamp
{
public:
    cuda_event(int gpu, bool timed)
        : d_gpu(gpu),
          d_handle(gpu,
                   timed ? create_timed : cudaEventCreateWithFlags,
                   cudaEventDisableTiming)
    {
    }

    cudaEvent_t handle() const { return d_handle.get(); }

    bool done() override
    {
        const current_gpu current(d_gpu);
        const auto status = cudaEventQuery(handle());
        if (status == cudaErrorNotReady)
            return false;
        check_cuda(status, "running queued work");
        return true;
    }

    void wait() override
    {
        const device_wait waiting;
        const current_gpu current(d_gpu);
        check_cuda(cudaEventSynchronize(handle()), "running queued work");
    }

    double seconds_since(const timestamp& earlier) const override
    {
        const current_gpu current(d_gpu);
        float milliseconds = 0;
        check_cuda(cudaEventElapsedTime(&milliseconds,
                                        static_cast<const cuda_event&>(earlier).handle(),
                                        handle()),
                   "timing queued work");
        return milliseconds / 1e3;
    }

private:
    int d_gpu;
    recycled<cudaEvent_t> d_handle;
};

cudaError_t create_urgent(cudaStream_t* handle, unsigned flags)
{
    return cudaStreamCreateWithPriority(handle, flags, -1); // 0 is the least
}

class cuda_stream final : public stream
{
public:
    cuda_stream(device& owner, bool urgent)
        : stream(owner),
          d_handle(owner.gpu(),
                   urgent ? create_urgent : cudaStreamCreateWithFlags,
                   cudaStreamNonBlocking)
    {
    }

    ~cuda_stream() override { settle(); }

    cudaStream_t handle_for_work()
    {
        d_idle = false;
        return d_handle.get();
    }

    void copy_rows(void* to,
                   int64_t to_stride,
                   const void* from,
                   int64_t from_stride,
                   int64_t bytes,
                   int64_t rows) override
    {
        if (rows == 1) {
            copy(to, from, bytes); // a stride is limited to 2 GiB
            return;
        }
        const active_stream active(*this);
        check_cuda(cudaMemcpy2DAsync(to, to_stride, from, from_stride, bytes, rows,
                                     cudaMemcpyDefault, active),
                   "copying memory");
    }

    void zero(void* to, std::size_t bytes) override
    {
        const active_stream active(*this);
        check_cuda(cudaMemsetAsync(to, 0, bytes, active), "clearing memory");
    }

    void fft(cfloat* frames, int order, int64_t count) override
    {
        d_fft.transform(frames, order, count);
    }

    void transform(const frame_fft& kind, void* from, void* to, int64_t count) override
    {
        d_fft.transform(kind, from, to, count);
    }

    event_ptr record() override { return record_event(false); }
    std::shared_ptr<timestamp> stamp() override { return record_event(true); }

    void wait(const event_ptr& point) override
    {
        if (!point)
            return;
        metered_call::before_pause(*this);
        const current_gpu current(owner().gpu());
        check_cuda(cudaStreamWaitEvent(handle_for_work(),
                                       static_cast<cuda_event&>(*point).handle()),
                   "ordering two streams");
    }

    void synchronize() override
    {
        const device_wait waiting;
        if (d_idle)
            return;
        const current_gpu current(owner().gpu());
        check_cuda(cudaStreamSynchronize(d_handle.get()), "running queued work");
        d_idle = true;
    }

private:
    void queue_copy(void* to, const void* from, std::size_t bytes) override
    {
        const current_gpu current(owner().gpu());
        check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, handle_for_work()),
                   "copying memory");
    }

    std::shared_ptr<cuda_event> record_event(bool timed)
    {
        auto point = std::make_shared<cuda_event>(owner().gpu(), timed);
        const current_gpu current(owner().gpu());
        check_cuda(cudaEventRecord(point->handle(), handle_for_work()),
                   "recording an event");
        return point;
    }

    recycled<cudaStream_t> d_handle;
    bool d_idle = true;
    cuda_fft d_fft{ *this };
};

} // namespace

std::unique_ptr<stream> make_cuda_stream(device& owner, bool urgent)
{
    return std::make_unique<cuda_stream>(owner, urgent);
}

void* native_stream(stream& queue)
{
    return static_cast<cuda_stream&>(queue).handle_for_work();
}

void with_native_stream(stream& queue, const std::function<void(void*)>& action)
{
    const active_stream active(queue);
    action(static_cast<cudaStream_t>(active));
}

active_stream::active_stream(stream& queue)
    : d_current(queue.owner().gpu()),
      d_handle(static_cast<cudaStream_t>(native_stream(queue)))
{
    metered_call::before_work(queue);
}

} // namespace gr::gpudsp
