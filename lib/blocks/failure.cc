// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/failure.h"

#include <gnuradio/gpudsp/block.h>

#include <algorithm>
#include <mutex>

namespace gr::gpudsp {
namespace {

/// Its mutex also guards every failure's cause.
struct error_list {
    std::mutex mutex;
    std::vector<uncollected_error> errors;
    std::uint64_t count = 0;

    template <class Test>
    std::vector<uncollected_error> take(Test&& test)
    {
        const auto rest = std::stable_partition(errors.begin(), errors.end(), test);
        std::vector<uncollected_error> taken(errors.begin(), rest);
        errors.erase(errors.begin(), rest);
        return taken;
    }
};

error_list& uncollected()
{
    static auto* const list = new error_list;
    return *list;
}

} // namespace

void failure::keep(const std::exception_ptr& cause)
{
    const std::lock_guard lock(uncollected().mutex);
    if (d_cause)
        return;
    d_cause = cause;
    uncollected().errors.push_back({ d_block, uncollected().count++, cause });
    try {
        std::rethrow_exception(cause);
    } catch (const std::exception& thrown) {
        d_log->error("{:s}", thrown.what());
    }
}

bool failure::happened() const
{
    const std::lock_guard lock(uncollected().mutex);
    return static_cast<bool>(d_cause);
}

std::exception_ptr failure::collect()
{
    const std::lock_guard lock(uncollected().mutex);
    uncollected().take([&](const auto& listed) { return listed.cause == d_cause; });
    return d_cause;
}

void failure::reset(const std::string& block)
{
    const std::lock_guard lock(uncollected().mutex);
    d_block = block;
    d_cause = nullptr;
}

std::uint64_t error_count()
{
    const std::lock_guard lock(uncollected().mutex);
    return uncollected().count;
}

std::vector<uncollected_error>
collect_errors(const std::function<bool(const uncollected_error&)>& wanted)
{
    const std::lock_guard lock(uncollected().mutex);
    return uncollected().take(wanted);
}

} // namespace gr::gpudsp
