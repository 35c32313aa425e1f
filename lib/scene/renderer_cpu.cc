// SPDX-License-Identifier: GPL-3.0-or-later
#include "iq/on_cpu.h"
#include "scene/renderer_steps.h"

template struct gr::gpudsp::scene_loops<gr::gpudsp::on_cpu>;
