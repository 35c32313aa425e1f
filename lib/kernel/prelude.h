// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The files in prelude/ as text. They are compiled with each user's kernel.

#include <string_view>

namespace gr::gpudsp::kernels::prelude {

extern const std::string_view host;
extern const std::string_view standard;
extern const std::string_view common;
extern const std::string_view cu_complex;
extern const std::string_view elementwise;

} // namespace gr::gpudsp::kernels::prelude
