// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/partition.h"

namespace gr::gpudsp::emitters {

/// Joins the groups of one width that make a single train. It then looks for trains among
/// the strays of each width, since an emitter with very many channels makes no groups.
void join_hoppers(partition& found);

} // namespace gr::gpudsp::emitters
