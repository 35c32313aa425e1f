// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/group.h"

namespace gr::gpudsp::emitters {

/// The ranges over which unrelated pulses may lie.
struct field_of_view {
    double band;
    double log_widths;
};

/// Those of `strays` that arrive where `owner` lacks a pulse, and look enough like its
/// own. They were measured badly, or collided with another.
members adopted_by(const group& owner,
                   const sightings& pulses,
                   const members& strays,
                   field_of_view view);

} // namespace gr::gpudsp::emitters
