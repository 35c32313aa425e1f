// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/spare_threads.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace gr::gpudsp {
namespace {

struct spare_threads {
    std::mutex mutex;
    std::condition_variable queued;
    std::deque<std::packaged_task<void()>> tasks;
    std::size_t idle = 0;

    [[noreturn]] void serve()
    {
        for (std::unique_lock lock(mutex);; ++idle) {
            queued.wait(lock, [&] { return !tasks.empty(); });
            auto task = std::move(tasks.front());
            tasks.pop_front();
            --idle;
            lock.unlock();
            task();
            lock.lock();
        }
    }
};

} // namespace

std::future<void> run_on_spare_thread(std::function<void()> task)
{
    static auto* const spare = new spare_threads;
    const std::lock_guard lock(spare->mutex);
    if (spare->idle == spare->tasks.size()) {
        std::thread([] { spare->serve(); }).detach();
        ++spare->idle;
    }
    spare->queued.notify_one();
    return spare->tasks.emplace_back(std::move(task)).get_future();
}

} // namespace gr::gpudsp
