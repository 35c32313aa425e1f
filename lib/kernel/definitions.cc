// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel/definitions.h"

#include <algorithm>

namespace gr::gpudsp::kernels {

const token* past_brackets(const token* opening, const token* end)
{
    int depth = 0;
    do
        depth += opening->opens() ? 1 : opening->closes() ? -1 : 0;
    while (++opening != end && depth > 0);
    return opening;
}

const token* definition::find(std::string_view text) const
{
    const token* found = std::find(begin, end, text);
    return found == end ? nullptr : found;
}

const token* definition::name() const
{
    for (const token* at = begin; at != end && *at != "{" && *at != "=";) {
        // Attributes, such as __launch_bounds__, have brackets too.
        if (at->is_word() && at->text.substr(0, 2) != "__" && at + 1 != end &&
            at[1] == "(")
            return at;
        at = past_brackets(at, end);
    }
    return nullptr;
}

std::vector<definition> definitions_of(const user_source& source)
{
    const token* at = source.tokens().data();
    const token* const end = at + source.tokens().size();
    std::vector<definition> definitions;
    std::vector<std::string> scopes{ "" };
    while (at != end) {
        const token* const begin = at;
        while (at != end && *at != ";" && *at != "{" && *at != "}" &&
               begin->type != token::kind::directive)
            at = past_brackets(at, end);
        if (at != end && *at == "{" &&
            (*begin == "namespace" || (at != begin && at[-1] == "\"C\""))) {
            std::string scope = scopes.back();
            for (const token* part = begin + 1; part != at; ++part)
                if (part->is_word())
                    scope.append(part->text).append("::");
            scopes.push_back(scope);
            ++at;
        } else if (at != end) {
            if (*at == "}" && scopes.size() > 1)
                scopes.pop_back();
            at = past_brackets(at, end);
        }
        definitions.push_back({ begin, at, scopes.back() });
    }
    return definitions;
}

} // namespace gr::gpudsp::kernels
