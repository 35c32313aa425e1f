// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "kernel/nvrtc.h"

namespace gr::gpudsp::kernels {

struct kernel_figures {
    std::string symbol;
    std::string name; ///< as in the source
    int registers = 0;
    int shared_bytes = 0; ///< static
    int local_bytes = 0;
    int spilled_bytes = 0; ///< that the code stores
    int barriers = 0;
    int most_threads = 1024;
};

/// What ptxas reported, in the order of the source.
std::vector<kernel_figures> figures_in(const nvrtc_result& result);

} // namespace gr::gpudsp::kernels
