// SPDX-License-Identifier: GPL-3.0-or-later
// PDWs as CSV, or in aligned columns on a terminal. Nothing is held back.

#include "io/pdw_output.h"
#include "io/pdw_text.h"
#include <gnuradio/gpudsp/errors.h>
#include <set>

namespace gr::gpudsp {
namespace {

constexpr std::size_t row_bytes = count_pdw_columns() * (value_printer::most_bytes + 1);

char* print_row(value_printer& printer, const pdw& word, char* to)
{
    for_each_pdw_column([&](const char*, auto member) {
        to = printer(to, word.*member);
        *to++ = ',';
    });
    to[-1] = '\n';
    return to;
}

/// Empty for an unknown.
template <class Value>
std::string rounded(Value value)
{
    if constexpr (std::is_floating_point_v<Value>)
        if (!std::isnan(value))
            return fmt::format("{:.{}g}", value, sizeof value == sizeof(double) ? 10 : 5);
    char text[value_printer::most_bytes];
    return { text, value_printer()(text, value) };
}

template <class Value>
constexpr std::size_t usual_width(Value)
{
    return std::is_same_v<Value, utc_time> ? 30
           : std::is_enum_v<Value>         ? 17
           : std::is_same_v<Value, double> ? 15
                                           : 11;
}

/// The columns that a terminal has room for. Some join once a pulse has a value for them.
class aligned_columns
{
public:
    /// With the headings, if they have changed.
    std::string row_for(const pdw& word)
    {
        const std::size_t before = d_rows_shown++ == 0 ? 0 : d_shown.size();
        for_each_pdw_column([&](std::string_view name, auto member) {
            if (d_optional.count(name) > 0 && !rounded(word.*member).empty())
                d_shown.insert(name);
        });
        return (d_shown.size() == before ? "" : row(nullptr)) + row(&word);
    }

private:
    std::string row(const pdw* word) const
    {
        std::string row;
        for_each_pdw_column([&](std::string_view name, auto member) {
            const std::string shown =
                word != nullptr ? rounded(word->*member) : std::string(name);
            const std::size_t width = std::max(name.size(), usual_width(pdw().*member));
            if (name == "flags")
                row += shown + "\n";
            else if (d_shown.count(name) > 0)
                row += fmt::format("{:>{}} ", shown.empty() ? "-" : shown, width);
        });
        return row;
    }

    std::set<std::string_view> d_shown{ "start_sample", "width_samples", "toa_s",
                                        "width_s",      "pri_s",         "frequency_hz",
                                        "bandwidth_hz", "amplitude",     "power_dbfs",
                                        "snr_db" };
    std::set<std::string_view> d_optional{ "toa_utc",         "power_dbm", "modulation",
                                           "chirp_rate_hz_s", "chips",     "emitter",
                                           "emitter_pri_s" };
    std::int64_t d_rows_shown = 0;
};

class csv_output final : public pdw_output
{
public:
    explicit csv_output(const std::string& path)
        : d_file(path, file::mode::write), d_aligned(d_file.is_terminal())
    {
    }

    void begin(const pdw_origin&) override
    {
        if (!d_file.begin())
            return;
        std::string header;
        for_each_pdw_column(
            [&](const char* name, auto) { header.append(name).append(","); });
        header.back() = '\n';
        if (!d_aligned)
            append(header);
    }

    void write(const pdw* words, std::int64_t count) override
    {
        if (d_aligned)
            return show(words, count);
        d_rows(
            count, row_bytes,
            [words](value_printer& printer, std::int64_t row, char* to) {
                return print_row(printer, words[row], to);
            },
            [this](std::string_view text) { append(text); });
    }

private:
    void show(const pdw* words, std::int64_t count)
    {
        std::string text;
        for (const pdw* word = words; word < words + count; ++word)
            text += d_columns.row_for(*word);
        append(text);
    }

    void append(std::string_view text)
    {
        try {
            d_file.append(text);
        } catch (const file_error&) {
            d_file.truncate(d_written_bytes); // half a row would read as a wrong one
            throw;
        }
        d_written_bytes += static_cast<std::int64_t>(text.size());
    }

    replaced_file d_file;
    bool d_aligned;
    aligned_columns d_columns;
    std::int64_t d_written_bytes = 0;
    row_printer d_rows;
};

} // namespace

std::unique_ptr<pdw_output> make_csv_output(const std::string& path)
{
    return std::make_unique<csv_output>(path);
}

} // namespace gr::gpudsp
