// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "kernel/tokens.h"

namespace gr::gpudsp::kernels {

/// `TYPE NAME = EXPRESSION`, in which the first or the first two may be missing.
struct statement {
    const token* type = nullptr;
    const token* name = nullptr;
    const token* begin = nullptr;
    const token* end = nullptr;
};

/// Each has an expression whose brackets match.
std::vector<statement> statements_of(const user_source& source);

} // namespace gr::gpudsp::kernels
