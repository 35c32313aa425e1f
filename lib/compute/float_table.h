// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/memory.h"

#include <map>
#include <mutex>
#include <vector>

namespace gr::gpudsp {

/// Constants that each device gets once. No work may be using them when the table goes.
class float_table
{
public:
    std::vector<float> values;

    /// Safe from any thread.
    const float* on(stream& user) const
    {
        const std::lock_guard lock(d_mutex);
        auto& copy = d_copies[&user.owner()];
        if (!copy) {
            const std::size_t bytes = values.size() * sizeof(float);
            auto memory = pooled_memory(user.owner(), memory_kind::device, bytes).data;
            user.upload(memory.get(), values.data(), bytes);
            user.synchronize();
            copy = std::move(memory);
        }
        return reinterpret_cast<const float*>(copy.get());
    }

private:
    mutable std::mutex d_mutex;
    mutable std::map<const device*, std::shared_ptr<char>> d_copies;
};

} // namespace gr::gpudsp
