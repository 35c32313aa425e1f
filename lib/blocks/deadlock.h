// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/block.h>

namespace gr::gpudsp {

/// Looks for a stream that forks before `holder` and joins again after it, where the
/// other branch is full while the join waits for `holder`. Returns the block whose output
/// buffer is full, or null. It stays so only if `holder` needs more input than that
/// branch holds.
gr::block_sptr find_full_fork(gr::block& holder);

} // namespace gr::gpudsp
