// SPDX-License-Identifier: GPL-3.0-or-later
#include "iq/on_cpu.h"
#include "spectral/continuation_steps.h"
#include "spectral/forward_steps.h"
#include "spectral/inverse_steps.h"
#include "spectral/mask_steps.h"

namespace gr::gpudsp {

template struct continuation_loops<on_cpu>;
template struct forward_loops<on_cpu>;
template struct inverse_loops<on_cpu>;
template struct mask_loops<on_cpu>;

} // namespace gr::gpudsp
