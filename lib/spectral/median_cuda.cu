// SPDX-License-Identifier: GPL-3.0-or-later
#include "iq/on_cuda.cuh"
#include "spectral/median_steps.h"

namespace gr::gpudsp {

// It keeps about a hundred values in registers.
template <>
constexpr int resident_threads<median::long_step> = 512;

template struct median_loops<on_cuda>;

} // namespace gr::gpudsp
