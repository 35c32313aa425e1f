// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A kernel's ports and params, and how a launch hands them over.

#include <gnuradio/gpudsp/kernel_options.h>

#include <vector>

namespace gr::gpudsp::kernels {

struct value_type {
    std::string_view name; ///< as users write it
    std::string_view code; ///< in the generated source
    std::string_view numpy;
    std::int64_t bytes;
};

struct port {
    std::string name;
    const value_type* type;
    std::int64_t length; ///< elements in an item

    std::int64_t item_bytes() const { return type->bytes * length; }
};

struct param {
    std::string name;
    const value_type* type;
};

/// A launch's one argument is 8-byte words: these, the inputs, the outputs and the
/// params.
namespace word {
constexpr int fault = 0;
constexpr int count = 1;
constexpr int first = 2;
constexpr int ports = 3;
} // namespace word

using words = std::vector<std::uint64_t>;

class signature
{
public:
    /// Throws a parameter_error for a declaration that cannot be used.
    explicit signature(const kernel_source_options& declared);

    std::vector<port> inputs;
    std::vector<port> outputs;
    std::vector<param> params;
    words defaults; ///< of the params

    /// `values` with some changed.
    words changed(words values, const setting_texts& changes) const;

    /// The argument as a struct, with the members in0, out0, param0 and so on.
    std::string declaration() const;
};

std::vector<std::size_t> item_sizes(const std::vector<port>& ports);

} // namespace gr::gpudsp::kernels
