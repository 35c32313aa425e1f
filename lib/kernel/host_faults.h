// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <functional>

namespace gr::gpudsp::kernels {

/// Runs code that holds no resources. Returns 0, or the signal of the fault that ended
/// it.
int run_guarded(const std::function<void()>& code);

} // namespace gr::gpudsp::kernels
