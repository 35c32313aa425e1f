// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/chains.h"

namespace gr::gpudsp::emitters {

/// A train with a smaller spread is seldom confused with the other pulses.
double sharp_spread(const series& intervals, double tick);

/// The chains of the period that stands out most in `times`; none if no period does.
chains periodic_part(const series& times, double tick, int least);

} // namespace gr::gpudsp::emitters
