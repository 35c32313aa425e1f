// SPDX-License-Identifier: GPL-3.0-or-later
#include "io/pdw_writer.h"

#include <gnuradio/gpudsp/errors.h>

#include <fmt/compile.h>

#include <cmath>
#include <cstring>

namespace gr::gpudsp {
namespace {

/// The shortest text that reads back as the same value, and none for NaN.
template <class Number>
void add_field(fmt::memory_buffer& text, Number value)
{
    if (!std::isnan(value))
        fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), value);
    text.push_back(',');
}

std::size_t column_width(const char* name)
{
    return std::max<std::size_t>(std::strlen(name), 11);
}

template <class Number>
void add_column(fmt::memory_buffer& text, const char* name, Number value)
{
    std::string shown = "-";
    if constexpr (std::is_integral_v<Number>)
        shown = fmt::to_string(value);
    else if (!std::isnan(value))
        shown = fmt::format("{:.{}g}", value, sizeof value == sizeof(double) ? 10 : 5);
    fmt::format_to(fmt::appender(text), "{:>{}} ", shown, column_width(name));
}

void end_row(fmt::memory_buffer& text, std::string_view last)
{
    text.append(last);
    text.push_back('\n');
}

} // namespace

pdw_writer::pdw_writer(const std::string& path)
    : d_file(path, file::mode::write), d_aligned(d_file.is_terminal())
{
    refuse_if_input();
}

void pdw_writer::refuse_if_input() const
{
    if (d_file.is_being_read())
        throw parameter_error(
            fmt::format("the output '{}' is also an input that this program has open; "
                        "close that, or write to another file",
                        d_file.path()));
}

void pdw_writer::begin()
{
    if (d_begun)
        return;
    refuse_if_input(); // the source may have been made after the sink
    d_file.truncate(0);
    for_each_pdw_number([&](const char* name, auto) {
        if (d_aligned)
            fmt::format_to(fmt::appender(d_text), "{:>{}} ", name, column_width(name));
        else
            fmt::format_to(fmt::appender(d_text), "{},", name);
    });
    end_row(d_text, "flags");
    flush();
    d_begun = true;
}

void pdw_writer::write(const pdw* words, std::int64_t count)
{
    for (const pdw* word = words; word < words + count; ++word) {
        for_each_pdw_number([&](const char* name, auto member) {
            if (d_aligned)
                add_column(d_text, name, word->*member);
            else
                add_field(d_text, word->*member);
        });
        end_row(d_text, flag_names(word->flags));
    }
    flush();
}

void pdw_writer::flush()
{
    const std::string_view text(d_text.data(), d_text.size());
    d_text.clear();
    try {
        d_file.append(text);
    } catch (const file_error&) {
        d_file.truncate(d_written_bytes); // half a row would read as a wrong one
        throw;
    }
    d_written_bytes += static_cast<std::int64_t>(text.size());
}

} // namespace gr::gpudsp
