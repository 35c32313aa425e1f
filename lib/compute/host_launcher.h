// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/device.h"

namespace gr::gpudsp {

// Builds a function, with all that it calls, for wider vectors too. The loader chooses.
#if defined(__x86_64__) && !defined(__clang__)
#define GPUDSP_WIDEST_VECTORS                                                            \
    [[gnu::flatten, gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define GPUDSP_WIDEST_VECTORS
#endif

template <class Step>
GPUDSP_WIDEST_VECTORS void run_teams(int64_t first, int64_t end, const Step& step)
{
    for (int64_t index = first; index < end; ++index)
        step(index);
}

/// Runs steps on a host_stream. A step is a copyable object called with each index.
/// cuda_launcher has the same members, so a sequence of steps is written once.
struct host_launcher {
    /// For a step that works alone.
    template <class Step>
    static void threads(stream& queue, int64_t first, int64_t end, const Step& step)
    {
        if (first < end)
            static_cast<host_stream&>(queue).run([=] {
                for (int64_t index = first; index < end; ++index)
                    step(index);
            });
    }

    /// For a step that works in lanes.
    template <class Step>
    static void teams(stream& queue, int64_t first, int64_t end, const Step& step)
    {
        if (first < end)
            static_cast<host_stream&>(queue).run([=] { run_teams(first, end, step); });
    }

    /// For a step that works alone, but on short arrays of its own.
    template <class Step>
    static void
    vector_threads(stream& queue, int64_t first, int64_t end, const Step& step)
    {
        teams(queue, first, end, step);
    }

    /// Replaces each item by `start` combined with all the items before it.
    template <class T, class Combine, class Scratch>
    static void
    scan(stream& queue, T* items, int64_t count, T start, Combine combine, Scratch&)
    {
        static_cast<host_stream&>(queue).run([=] {
            T total = start;
            for (int64_t index = 0; index < count; ++index) {
                const T next = combine(total, items[index]);
                items[index] = total;
                total = next;
            }
        });
    }
};

} // namespace gr::gpudsp
