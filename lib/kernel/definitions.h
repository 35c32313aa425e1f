// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "kernel/tokens.h"

namespace gr::gpudsp::kernels {

/// A declaration or a definition outside any function, or a token between two.
struct definition {
    const token* begin;
    const token* end;
    std::string scope; ///< its namespaces, each followed by ::

    const token* find(std::string_view text) const;

    /// Of a function; null for anything else.
    const token* name() const;
};

std::vector<definition> definitions_of(const user_source& source);

/// One past the bracket that closes `opening`, or `end`.
const token* past_brackets(const token* opening, const token* end);

} // namespace gr::gpudsp::kernels
