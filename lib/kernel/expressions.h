// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "kernel/listing.h"
#include "kernel/signature.h"

namespace gr::gpudsp::kernels {

/// What a kernel leaves in its fault word. A positive value is a signal.
constexpr int fault_of_index = -1;

struct fused_expressions {
    std::int64_t lookback; ///< along the longest chain of indices
    std::int64_t thread_elements;
};

/// Adds one kernel for all of the source's expressions. An index that is not a plain
/// number may reach back `lookback` items.
fused_expressions add_expressions(listing& program,
                                  const user_source& source,
                                  const signature& ports,
                                  std::int64_t lookback);

} // namespace gr::gpudsp::kernels
