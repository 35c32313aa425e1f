// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "kernel/tokens.h"

#include <functional>
#include <optional>

namespace gr::gpudsp::kernels {

struct compiled {
    std::optional<std::string> code; ///< nothing after an error
    std::string log;
};

/// The name by which a compiler must know the text that it is given.
constexpr std::string_view unit_name = "gpudsp_unit.cu";

/// A program as it is generated: our own text, and the user's with its places.
class listing
{
public:
    explicit listing(const user_source& source) : d_source(source) {}

    /// Whole lines of our own.
    void add(std::string_view lines);

    /// `text` stands for the user's token `at`.
    void add(std::string_view text, const token& at);

    /// With the user's lines as they were, for assertions and debuggers.
    std::string text() const;

    /// Throws a compile_error at the user's place, whose text `explain` may reword.
    compiled compile(const std::function<compiled(const std::string&)>& compiler,
                     const std::function<std::string(std::string)>& explain = {}) const;

private:
    struct piece {
        std::string text;
        const token* at;
    };

    const user_source& d_source;
    std::vector<piece> d_pieces;
};

} // namespace gr::gpudsp::kernels
