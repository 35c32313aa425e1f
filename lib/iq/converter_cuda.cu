// SPDX-License-Identifier: GPL-3.0-or-later
#include "iq/converter_steps.h"
#include "iq/on_cuda.cuh"

template struct gr::gpudsp::converter_loops<gr::gpudsp::on_cuda>;
