// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "kernel/listing.h"
#include "kernel/signature.h"

namespace gr::gpudsp::kernels {

/// Adds a CUDA source without its host code. With `called`, which is a __global__
/// function's name or empty for the only one, it leaves the others out and adds an entry
/// that calls that one.
void add_functions(listing& program,
                   const user_source& source,
                   const signature& ports,
                   const std::optional<std::string>& called);

} // namespace gr::gpudsp::kernels
