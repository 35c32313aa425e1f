// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "kernel/listing.h"

namespace gr::gpudsp::kernels {

struct nvrtc_result : compiled {
    std::string ptx;
};

/// Makes machine code for a capability such as 86, or PTX for one that NVRTC is too old
/// to know. NVRTC is loaded on the first call, since that takes longer than a short job.
/// `with_figures`, the log has each kernel's registers and memory, but not ptxas's
/// errors.
nvrtc_result compile_for_cuda(const std::string& text,
                              const std::string& folder,
                              int capability,
                              bool with_figures = false);

} // namespace gr::gpudsp::kernels
