// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/host_launcher.h"
#include "iq/host_reader.h"

namespace gr::gpudsp {

/// The CPU back end of the stages that read samples.
struct on_cpu : host_launcher, host_reader {
};

} // namespace gr::gpudsp
