// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Tells what a kernel needs of a .cu file from the host's code and headers round it.

#include "kernel/definitions.h"

namespace gr::gpudsp::kernels {

std::vector<definition> device_code_of(const user_source& source);

bool includes_cu_complex(const user_source& source);

/// Whether it includes a header of its own, from `folder` or from anywhere else.
bool includes_from(const user_source& source, const std::string& folder);

} // namespace gr::gpudsp::kernels
