// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The user's source in pieces, each with its place. The compilers do the real parsing.

#include <string>
#include <string_view>
#include <vector>

namespace gr::gpudsp::kernels {

struct token {
    enum class kind { word, number, literal, symbol, directive };

    kind type;
    std::string_view text;
    int line;
    int column; ///< in characters, from 1

    bool operator==(std::string_view other) const { return text == other; }
    bool operator!=(std::string_view other) const { return text != other; }
    bool is_word() const { return type == kind::word; }
    bool opens() const { return text == "(" || text == "[" || text == "{"; }
    bool closes() const { return text == ")" || text == "]" || text == "}"; }
};

class user_source
{
public:
    /// `name` stands in messages. Any line ending will do, and a byte order mark.
    user_source(std::string name, std::string_view text);
    user_source(const user_source&) = delete;
    user_source& operator=(const user_source&) = delete;

    const std::string& name() const { return d_name; }

    /// Without the comments. A preprocessor directive is one token.
    const std::vector<token>& tokens() const { return d_tokens; }

    bool has(std::string_view text) const;

    /// Throws a compile_error that shows the place.
    [[noreturn]] void fail(const token& at, const std::string& message) const;

private:
    std::string d_name;
    std::string d_text;
    std::vector<token> d_tokens;
};

/// Of the C name that the text begins with; 0 for none.
std::size_t name_length(std::string_view text);

} // namespace gr::gpudsp::kernels
