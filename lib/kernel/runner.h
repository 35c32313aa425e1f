// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/history.h"
#include "kernel/program.h"

#include <deque>

namespace gr::gpudsp::kernels {

/// Runs a kernel over one stream. The result does not depend on how the stream is cut.
class runner
{
public:
    /// All three must outlive it.
    runner(stream& queue, const recipe& kernel, program& code);

    /// Queues the work on `count` more items of each port, in device memory.
    void push(std::vector<const void*> inputs,
              std::vector<void*> outputs,
              int64_t count,
              const words& values);

    /// Throws if work that has already run has had a fault.
    void check() const;

private:
    void launch(const std::vector<const void*>& inputs,
                const std::vector<void*>& outputs,
                int64_t count,
                const words& values);

    stream& d_stream;
    const recipe& d_kernel;
    program& d_code;
    std::deque<history> d_histories; ///< of the inputs; they count from -lookback
    buffer<int> d_fault{ d_stream, memory_kind::pinned };
    int64_t d_position = 0;
};

} // namespace gr::gpudsp::kernels
