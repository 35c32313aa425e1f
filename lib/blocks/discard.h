// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/device.h"

#include <gnuradio/gpudsp/block.h>

namespace gr::gpudsp {

/// A reader for outputs that would otherwise be unconnected. It does not count as wanting
/// them; see output_port::is_wanted().
std::shared_ptr<block> make_placeholder(device& owner,
                                        const std::vector<std::size_t>& item_bytes);

bool is_placeholder(const gr::block& reader);

} // namespace gr::gpudsp
