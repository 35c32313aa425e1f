// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The ends of a flowgraph that times the blocks between them.

#include <gnuradio/gpudsp/block.h>

namespace gr::gpudsp {

/// Copies `length` items to pinned memory, and uploads them over and over, `count` in
/// all.
GPUDSP_API std::shared_ptr<block> make_pinned_source(const void* items,
                                                     std::int64_t length,
                                                     std::size_t item_bytes,
                                                     std::int64_t count,
                                                     const std::string& device);

/// Takes items without downloading them, and ends once they have all been written.
GPUDSP_API std::shared_ptr<block> make_device_sink(std::size_t item_bytes,
                                                   const std::string& device);

} // namespace gr::gpudsp
