// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "kernel/listing.h"

namespace gr::gpudsp::kernels {

/// The compiler that CXX names, or c++, and its flags for this CPU.
std::vector<std::string> host_command();

/// Makes a shared library. Headers are also looked for in `folder`.
compiled compile_for_host(const std::string& text, const std::string& folder);

} // namespace gr::gpudsp::kernels
