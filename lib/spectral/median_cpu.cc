// SPDX-License-Identifier: GPL-3.0-or-later
#include "iq/on_cpu.h"
#include "spectral/median_steps.h"

template struct gr::gpudsp::median_loops<gr::gpudsp::on_cpu>;
