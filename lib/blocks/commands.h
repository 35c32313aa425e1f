// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/parameters.h>
#include <pmt/pmt.h>

namespace gr::gpudsp {

/// The settings in a message to a port "cmd". Throws a parameter_error for anything but a
/// dict or a pair.
setting_texts read_command(const pmt::pmt_t& message);

} // namespace gr::gpudsp
