// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <functional>
#include <future>

namespace gr::gpudsp {

/// Starts `task` at once on a thread of its own. Threads are kept for later tasks, since
/// starting a dozen takes as long as copying megabytes.
std::future<void> run_on_spare_thread(std::function<void()> task);

} // namespace gr::gpudsp
