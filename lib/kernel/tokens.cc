// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel/tokens.h"

#include <gnuradio/gpudsp/errors.h>

#include <fmt/format.h>

#include <algorithm>

namespace gr::gpudsp::kernels {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
bool continues_character(char c) { return (c & 0xc0) == 0x80; }
bool is_among(char c, std::string_view set)
{
    return set.find(c) != std::string_view::npos;
}

bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

std::string with_plain_lines(std::string_view text)
{
    if (text.substr(0, 3) == "\xef\xbb\xbf")
        text.remove_prefix(3);
    std::string plain;
    for (std::size_t index = 0; index < text.size(); ++index)
        if (text.substr(index, 2) != "\r\n")
            plain += text[index] == '\r' ? '\n' : text[index];
    return plain;
}

template <class Test>
std::size_t length_while(std::string_view text, Test goes_on)
{
    std::size_t length = 1;
    while (length < text.size() && goes_on(length))
        ++length;
    return length;
}

std::size_t line_length(std::string_view text)
{
    return length_while(
        text, [&](auto at) { return text[at] != '\n' || text[at - 1] == '\\'; });
}

/// 0 if the text begins with something else.
std::size_t comment_length(std::string_view text)
{
    if (text.substr(0, 2) == "//")
        return line_length(text);
    return text.substr(0, 2) == "/*" ? std::min(text.find("*/", 2), text.size() - 2) + 2
                                     : 0;
}

std::size_t literal_length(std::string_view text)
{
    std::size_t length = 1;
    while (length < text.size() && text[length] != text[0] && text[length] != '\n')
        length += text[length] == '\\' ? 2 : 1;
    return std::min(length + 1, std::min(text.find('\n', length), text.size()));
}

std::size_t directive_length(std::string_view text)
{
    std::size_t length = 1;
    while (length < text.size() && (text[length] != '\n' || text[length - 1] == '\\')) {
        const std::string_view rest = text.substr(length);
        length += rest[0] == '"' ? literal_length(rest)
                                 : std::max<std::size_t>(comment_length(rest), 1);
    }
    return length;
}

std::size_t symbol_length(std::string_view text)
{
    for (const std::string_view symbol :
         { "<<<", "<<=", ">>=", "->*", "...", "::", "->", ".*", "++",
           "--",  "<<",  ">>",  "<=",  ">=",  "==", "!=", "&&", "||",
           "+=",  "-=",  "*=",  "/=",  "%=",  "&=", "|=", "^=" })
        if (text.substr(0, symbol.size()) == symbol)
            return symbol.size();
    return length_while(text, [&](auto at) { return continues_character(text[at]); });
}

std::pair<token::kind, std::size_t> first_token(std::string_view text, bool begins_line)
{
    using kind = token::kind;
    const auto in_word = [&](auto at) {
        return is_letter(text[at]) || is_digit(text[at]);
    };
    if (text[0] == '#' && begins_line)
        return { kind::directive, directive_length(text) };
    if (is_among(text[0], "\"'"))
        return { kind::literal, literal_length(text) };
    if (is_letter(text[0]))
        return { kind::word, length_while(text, in_word) };
    if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1])))
        return { kind::number, length_while(text, [&](auto at) {
                     return in_word(at) || is_among(text[at], ".'") ||
                            (is_among(text[at], "+-") && is_among(text[at - 1], "eEpP"));
                 }) };
    return { kind::symbol, symbol_length(text) };
}

} // namespace

std::size_t name_length(std::string_view text)
{
    return !text.empty() && is_letter(text[0]) ? first_token(text, false).second : 0;
}

user_source::user_source(std::string name, std::string_view text)
    : d_name(std::move(name)), d_text(with_plain_lines(text))
{
    int line = 1;
    int column = 1;
    for (std::string_view rest = d_text; !rest.empty();) {
        std::size_t length = is_among(rest[0], " \t\n\f\v") ? 1 : comment_length(rest);
        if (rest.substr(0, 2) == "\\\n" || rest.substr(0, 2) == "\u00a0")
            length = 2; // the second comes with code that is pasted from a web page
        if (length == 0) {
            const auto found =
                first_token(rest, d_tokens.empty() || d_tokens.back().line < line);
            length = found.second;
            d_tokens.push_back({ found.first, rest.substr(0, length), line, column });
            if (!is_ascii(rest[0]))
                fail(d_tokens.back(),
                     "only comments and strings can hold characters beyond ASCII");
        }
        for (const char c : rest.substr(0, length)) {
            line += c == '\n' ? 1 : 0;
            column = c == '\n' ? 1 : column + (continues_character(c) ? 0 : 1);
        }
        rest.remove_prefix(length);
    }
}

bool user_source::has(std::string_view text) const
{
    return std::find(d_tokens.begin(), d_tokens.end(), text) != d_tokens.end();
}

void user_source::fail(const token& at, const std::string& message) const
{
    constexpr std::size_t most_shown = 100; // on either side
    const std::size_t place = at.text.data() - d_text.data();
    const std::size_t line_start = place == 0 ? 0 : d_text.rfind('\n', place - 1) + 1;
    const std::size_t begin = std::max(line_start, place - std::min(place, most_shown));
    const std::size_t end = std::min(d_text.find('\n', place), place + most_shown);
    std::string indent;
    for (const char c : d_text.substr(begin, place - begin))
        indent.append(continues_character(c) ? 0 : 1, c == '\t' ? c : ' ');
    throw compile_error(fmt::format("{}:{}:{}: {}\n    {}\n    {}^", d_name, at.line,
                                    at.column, message, d_text.substr(begin, end - begin),
                                    indent),
                        at.line, at.column);
}

} // namespace gr::gpudsp::kernels
