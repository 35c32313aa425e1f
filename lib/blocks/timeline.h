// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/device.h"

#include <algorithm>
#include <deque>
#include <mutex>

namespace gr::gpudsp {

/// When one stream finishes with each stretch of a ring. Safe from any thread.
class timeline
{
public:
    /// `finished` follows the stream's work on all the items before `end`.
    void mark(int64_t end, event_ptr finished)
    {
        if (!finished)
            return;
        const std::lock_guard lock(d_mutex);
        for (; !d_marks.empty() && d_marks.front().finished->done(); d_marks.pop_front())
            d_finished_end = d_marks.front().end;
        d_marks.push_back({ end, std::move(finished) });
    }

    /// The earliest event after which no marked work on items before `end` is running.
    event_ptr covering(int64_t end) const
    {
        const std::lock_guard lock(d_mutex);
        if (end <= d_finished_end || d_marks.empty())
            return nullptr;
        const auto found =
            std::partition_point(d_marks.begin(), d_marks.end() - 1,
                                 [&](auto& mark) { return mark.end < end; });
        return found->finished;
    }

private:
    struct entry {
        int64_t end;
        event_ptr finished;
    };

    mutable std::mutex d_mutex;
    std::deque<entry> d_marks;
    int64_t d_finished_end = 0;
};

} // namespace gr::gpudsp
