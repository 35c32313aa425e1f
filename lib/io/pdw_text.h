// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A PDW's values as text.

#include "options/times.h"
#include <algorithm>
#include <cmath>
#include <fmt/compile.h>
#include <future>
#include <gnuradio/gpudsp/pulse.h>
#include <thread>
#include <vector>

namespace gr::gpudsp {

/// Of the whole numbers only start_sample, the one of 64 bits, can truly be 0.
template <class Number>
bool is_unknown(Number value)
{
    if constexpr (std::is_integral_v<Number>)
        return value == 0 && sizeof value < sizeof(std::int64_t);
    else
        return std::isnan(value);
}

/// Writes the shortest text that reads back as the same value, and none for an unknown.
class value_printer
{
public:
    /// The longest is that of all flags.
    static constexpr std::size_t most_bytes = 56;

    template <class Number>
    char* operator()(char* to, Number value)
    {
        return is_unknown(value) ? to : fmt::format_to(to, FMT_COMPILE("{}"), value);
    }

    char* operator()(char* to, utc_time time)
    {
        return time.nanoseconds == utc_time::unknown ? to : copy(d_times(time), to);
    }

    char* operator()(char* to, modulation_kind kind)
    {
        return copy(modulation_name(kind), to);
    }

    /// No other column has the type of the flags.
    char* operator()(char* to, std::uint32_t flags)
    {
        return flags == 0 ? to : copy(flag_names(flags), to);
    }

    static char* copy(std::string_view text, char* to)
    {
        return std::copy(text.begin(), text.end(), to);
    }

private:
    utc_printer d_times;
};

/// Turns rows into text, on several threads if they are many.
class row_printer
{
public:
    /// `print(printer, row, to)` writes at most `row_bytes` and returns their end.
    /// `emit(text)` gets the rows in order.
    template <class Print, class Emit>
    void operator()(std::int64_t rows, std::size_t row_bytes, Print print, Emit emit)
    {
        constexpr std::int64_t least_for_a_thread = 2048;
        static const std::int64_t most_threads =
            std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
        const auto shares =
            std::clamp<std::int64_t>(rows / least_for_a_thread, 1, most_threads);
        d_texts.resize(most_threads);
        std::vector<std::future<std::string_view>> texts;
        for (std::int64_t share = 0; share < shares; ++share) {
            const auto work = [&, share] {
                const std::int64_t first = rows * share / shares;
                const std::int64_t end = rows * (share + 1) / shares;
                std::vector<char>& text = d_texts[share];
                text.resize(std::max(text.size(), (end - first) * row_bytes));
                value_printer printer;
                char* to = text.data();
                for (std::int64_t row = first; row < end; ++row)
                    to = print(printer, row, to);
                return std::string_view(text.data(), to - text.data());
            };
            texts.push_back(std::async(
                share == 0 ? std::launch::deferred : std::launch::async, work));
        }
        for (auto& text : texts)
            emit(text.get());
    }

private:
    std::vector<std::vector<char>> d_texts;
};

constexpr std::size_t count_pdw_columns()
{
    std::size_t count = 0;
    for_each_pdw_column([&](const char*, auto) { ++count; });
    return count;
}

} // namespace gr::gpudsp
