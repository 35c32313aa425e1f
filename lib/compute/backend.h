// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/device.h"

namespace gr::gpudsp {

#ifdef GPUDSP_WITH_CUDA
constexpr bool built_with_cuda = true;
#else
constexpr bool built_with_cuda = false;
#endif

// A stage declares its loops as a template over these, and instantiates it in its
// _cpu.cc and its _cuda.cu file.
struct on_cpu;
struct on_cuda;

/// Calls `action` with the stage's loops for the stream's device.
template <template <class> class Loops, class Action>
void with_loops(const stream& queue, Action&& action)
{
    if constexpr (built_with_cuda) {
        if (queue.owner().gpu() >= 0) {
            action(Loops<on_cuda>());
            return;
        }
    }
    action(Loops<on_cpu>());
}

} // namespace gr::gpudsp
