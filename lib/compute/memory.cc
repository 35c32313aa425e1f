// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/memory.h"

#include "compute/metered_call.h"

#include <gnuradio/gpudsp/errors.h>

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <vector>

namespace gr::gpudsp {
namespace {

/// Keeps released blocks for reuse: the driver takes milliseconds to allocate or free.
class pool
{
public:
    pool(device& owner, memory_kind kind) : d_owner(owner), d_kind(kind) {}

    static pool& of(device& owner, memory_kind kind)
    {
        static std::mutex mutex;
        static auto* const pools = new std::map<std::pair<device*, memory_kind>, pool>;
        const std::lock_guard lock(mutex);
        return pools->try_emplace({ &owner, kind }, owner, kind).first->second;
    }

    void* take(std::size_t bytes)
    {
        const std::lock_guard lock(d_mutex);
        if (auto& idle = d_idle[bytes]; !idle.empty()) {
            void* memory = idle.back();
            idle.pop_back();
            d_idle_bytes -= bytes;
            return memory;
        }
        const device_wait setting_up(device_wait::purpose::setup);
        if (void* memory = d_owner.allocate(d_kind, bytes))
            return memory;
        release_idle();
        if (void* memory = d_owner.allocate(d_kind, bytes))
            return memory;
        throw device_error(fmt::format(
            "{} has no room for {} more bytes of {} memory; close other programs that "
            "use it, or choose another device",
            d_owner.name(), bytes, d_kind == memory_kind::pinned ? "pinned" : "working"));
    }

    void give_back(void* memory, std::size_t bytes)
    {
        const std::lock_guard lock(d_mutex);
        if (d_idle_bytes + bytes > most_idle_bytes)
            release_idle();
        if (bytes > most_idle_bytes) {
            d_owner.release(d_kind, memory);
            return;
        }
        d_idle[bytes].push_back(memory);
        d_idle_bytes += bytes;
    }

private:
    static constexpr std::size_t most_idle_bytes = std::size_t{ 2 } << 30;

    void release_idle()
    {
        for (auto& [bytes, blocks] : d_idle)
            for (void* memory : blocks)
                d_owner.release(d_kind, memory);
        d_idle.clear();
        d_idle_bytes = 0;
    }

    device& d_owner;
    memory_kind d_kind;
    std::mutex d_mutex;
    std::map<std::size_t, std::vector<void*>> d_idle;
    std::size_t d_idle_bytes = 0;
};

} // namespace

memory_block pooled_memory(device& owner, memory_kind kind, std::size_t bytes)
{
    constexpr int least_order = 12;
    const std::size_t size =
        std::size_t{ 1 } << std::max(least_order, ceil_log2(static_cast<int64_t>(bytes)));
    auto& source = pool::of(owner, kind);
    ++resources().allocations;
    const auto give_back = [&source, size](char* memory) {
        source.give_back(memory, size);
    };
    return { { static_cast<char*>(source.take(size)), give_back }, size };
}

} // namespace gr::gpudsp
