// SPDX-License-Identifier: GPL-3.0-or-later
#include "iq/on_cuda.cuh"
#include "spectral/continuation_steps.h"
#include "spectral/forward_steps.h"
#include "spectral/inverse_steps.h"
#include "spectral/mask_steps.h"

namespace gr::gpudsp {

// Shared memory holds no more.
template <>
constexpr int resident_threads<apply_step> = 768;

template struct continuation_loops<on_cuda>;
template struct forward_loops<on_cuda>;
template struct inverse_loops<on_cuda>;
template struct mask_loops<on_cuda>;

} // namespace gr::gpudsp
