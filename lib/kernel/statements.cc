// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel/statements.h"

#include <fmt/format.h>

namespace gr::gpudsp::kernels {
namespace {

constexpr std::size_t most_statements = 1000;

/// An operator on either side of a line's end carries the statement on.
bool breaks_between(const token& before, const token& after)
{
    using kind = token::kind;
    return after.line > before.line && (before.type != kind::symbol || before.closes()) &&
           (after.type != kind::symbol || after == "(" || after == "!" || after == "~");
}

statement read_statement(const user_source& source, const token* begin, const token* end)
{
    statement own{ nullptr, nullptr, begin, end };
    const token* equals = begin;
    while (equals != end && equals->is_word())
        ++equals;
    if (equals == begin || equals == end || *equals != "=")
        return own;
    begin += *begin == "const" && equals - begin > 1 ? 1 : 0;
    if (equals - begin > 2)
        source.fail(*begin, "a type here is one word, such as float or long");
    if (equals + 1 == end)
        source.fail(*equals, "an expression must follow");
    own.name = equals - 1;
    own.type = begin != own.name && *begin != "auto" ? begin : nullptr;
    own.begin = equals + 1;
    return own;
}

} // namespace

std::vector<statement> statements_of(const user_source& source)
{
    const token* begin = source.tokens().data();
    const token* const end = begin + source.tokens().size();
    std::vector<statement> statements;
    std::vector<const token*> open;
    for (const token* next = begin;; ++next) {
        const bool ends = next == end || *next == ";";
        if (ends && !open.empty())
            source.fail(*open.back(), "this bracket is not closed. Loops and statements "
                                      "need a __global__ function");
        if (ends || (open.empty() && next != begin && breaks_between(next[-1], *next))) {
            if (next != begin)
                statements.push_back(read_statement(source, begin, next));
            if (statements.size() > most_statements)
                source.fail(*begin, fmt::format("there are over {} expressions",
                                                most_statements));
            if (next == end)
                return statements;
            begin = ends ? next + 1 : next;
        }
        if (next->type == token::kind::directive || *next == "#")
            source.fail(
                *next,
                "a comment begins with //, and a directive needs a __global__ function");
        if (next->opens())
            open.push_back(next);
        if (!next->closes())
            continue;
        if (open.empty() || (*open.back() == "(") != (*next == ")") ||
            (*open.back() == "[") != (*next == "]"))
            source.fail(*next, "this bracket matches no earlier one");
        open.pop_back();
    }
}

} // namespace gr::gpudsp::kernels
