// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel/listing.h"

#include <gnuradio/gpudsp/errors.h>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

namespace gr::gpudsp::kernels {
namespace {

int newlines_in(std::string_view text)
{
    return static_cast<int>(std::count(text.begin(), text.end(), '\n'));
}

/// Of the unit, as NVRTC, GCC and Clang write it; 0 for none.
std::size_t line_named_in(const std::string& remark)
{
    for (const std::string_view before : { unit_name, std::string_view(" at line") })
        if (const auto found = remark.find(before); found != std::string::npos) {
            const std::size_t digits = std::min(found + before.size() + 1, remark.size());
            std::size_t line = 0;
            std::from_chars(remark.data() + digits, remark.data() + remark.size(), line);
            return line;
        }
    return 0;
}

struct first_error {
    std::string message;
    std::vector<std::size_t> lines; ///< its own, and then those that led to it
};

first_error read_log(const std::string& log)
{
    first_error found;
    std::istringstream remarks(log);
    for (std::string remark; std::getline(remarks, remark);) {
        const bool is_error =
            remark.find("error: ") != std::string::npos && remark[0] != ' ';
        if (is_error && !found.message.empty())
            break;
        found.lines.insert(is_error ? found.lines.begin() : found.lines.end(),
                           line_named_in(remark));
        if (is_error)
            found.message =
                found.lines[0] > 0 ? remark.substr(remark.find("error: ") + 7) : remark;
    }
    // Without this, the last line may only say that the linker has failed.
    if (found.message.empty() || found.message.find("ld returned") != std::string::npos)
        found.message =
            log.substr(0, std::min<std::size_t>(log.find_last_not_of('\n') + 1, 2000));
    return found;
}

} // namespace

void listing::add(std::string_view lines)
{
    d_pieces.push_back({ std::string(lines), nullptr });
}

void listing::add(std::string_view text, const token& at)
{
    d_pieces.push_back({ std::string(text), &at });
}

std::string listing::text() const
{
    std::string name = d_source.name();
    std::replace_if(
        name.begin(), name.end(), [](char c) { return c < ' ' || c == '"' || c == '\\'; },
        '_');
    std::string all;
    int line = 0; // the user's, or 0 within our own text
    for (const auto& [text, at] : d_pieces) {
        if (at == nullptr)
            all += line > 0 ? "\n#line 1 \"gpudsp\"\n" : "\n";
        else if (line == 0 || at->line < line)
            all += fmt::format("\n#line {} \"{}\"\n", at->line, name);
        else
            all.append(at->line - line, '\n').append(" ");
        all += text;
        line = at == nullptr ? 0 : at->line + newlines_in(text);
    }
    return all + '\n';
}

compiled listing::compile(const std::function<compiled(const std::string&)>& compiler,
                          const std::function<std::string(std::string)>& explain) const
{
    compiled result = compiler(text());
    if (result.code)
        return result;

    // With a line for each token, any compiler's line number gives the column too.
    std::string spread;
    std::vector<const token*> token_on{ nullptr };
    for (const auto& [text, at] : d_pieces) {
        spread += text + '\n';
        token_on.insert(token_on.end(), newlines_in(text) + 1, at);
    }
    const compiled again = compiler(spread);
    const auto [message, lines] = read_log(again.code ? result.log : again.log);
    const std::string cause = explain ? explain(message) : message;
    for (const std::size_t line : lines)
        if (!again.code && line < token_on.size() && token_on[line] != nullptr)
            d_source.fail(*token_on[line], cause);
    throw compile_error(fmt::format("{}: {}", d_source.name(), cause));
}

} // namespace gr::gpudsp::kernels
