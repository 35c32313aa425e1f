// SPDX-License-Identifier: GPL-3.0-or-later
// PDWs as HDF5: a dataset for each column, and those that gtri/gr-pdw's files have.

#include "io/hdf5_table.h"
#include "io/pdw_output.h"
#include "options/times.h"
#include <cstring>
#include <ctime>
#include <map>

namespace gr::gpudsp {
namespace {

constexpr std::int64_t format_version = 1;

static_assert(pdw_output::rows_in_step % hdf5_table::chunk_rows == 0);

template <class Number>
Number as_number(Number value)
{
    return value;
}

std::int64_t as_number(utc_time time) { return time.nanoseconds; }

std::uint16_t as_number(modulation_kind kind) { return static_cast<std::uint16_t>(kind); }

bool has_utc(const pdw& word) { return word.toa_utc.nanoseconds != utc_time::unknown; }

double whole_second(const pdw& word)
{
    return has_utc(word) ? static_cast<double>(whole_seconds(word.toa_utc))
                         : std::floor(word.toa_s);
}

double samples_into_second(const pdw& word)
{
    const double fraction =
        has_utc(word) ? static_cast<double>(nanoseconds_into_second(word.toa_utc)) / 1e9
                      : word.toa_s - std::floor(word.toa_s);
    return std::rint(fraction * word.sample_rate_hz);
}

float noise_level(const pdw& word)
{
    constexpr float db_for_each_octave = 3.0103F;
    return word.power_dbfs -
           db_for_each_octave *
               std::log2(1 + std::exp2(word.snr_db / db_for_each_octave));
}

/// To a thousandth of a dB, which hides the two columns' rounding.
double reference_level(const pdw& word)
{
    const double level = double{ word.power_dbm } - word.power_dbfs;
    return std::isfinite(level) ? std::round(level * 1000) / 1000 : 0;
}

class hdf5_output final : public pdw_output
{
public:
    explicit hdf5_output(const std::string& path)
        : d_file(path, file::mode::revise), d_table(d_file, list_columns())
    {
    }

    void begin(const pdw_origin& origin) override
    {
        if (d_file.begin())
            describe(origin.sample_rate.value_or(NAN), 0, std::time(nullptr));
    }

    void write(const pdw* words, std::int64_t count) override
    {
        if (d_table.rows() == 0)
            describe(words->sample_rate_hz, reference_level(*words),
                     has_utc(*words) ? whole_seconds(words->toa_utc)
                                     : std::time(nullptr));
        d_table.append(count,
                       [&](std::size_t column, std::int64_t first, std::int64_t rows,
                           char* to) { d_fillers[column](words + first, rows, to); });
    }

private:
    std::vector<hdf5_table::column> list_columns()
    {
        const std::map<std::string, std::string> their_names{
            { "width_samples", "pulse_width_samps" },
            { "width_s", "pulse_width_secs" },
            { "power_dbfs", "pulse_power" },
        };
        std::vector<hdf5_table::column> columns;
        const auto add = [&](const std::string& name, auto value_of) {
            using number = decltype(value_of(pdw()));
            columns.push_back({ { name }, hdf5::type_of<number> });
            if (their_names.count(name) > 0)
                columns.back().names.push_back(their_names.at(name));
            d_fillers.emplace_back(
                [value_of](const pdw* words, std::int64_t count, char* to) {
                    for (std::int64_t row = 0; row < count; ++row) {
                        const number value = value_of(words[row]);
                        std::memcpy(to + row * sizeof value, &value, sizeof value);
                    }
                });
        };
        for_each_pdw_column([&](const char* name, auto member) {
            add(name, [member](const pdw& word) { return as_number(word.*member); });
        });
        add("noise_power", [](const pdw& word) { return noise_level(word); });
        add("freq_start",
            [](const pdw& word) { return word.frequency_hz - word.center_hz; });
        add("toa_course", [](const pdw& word) { return whole_second(word); });
        add("toa_fine", [](const pdw& word) { return samples_into_second(word); });
        return columns;
    }

    void describe(double rate, double reference, std::int64_t second)
    {
        const std::string date(
            utc_printer()({ second * utc_time::per_second }).substr(0, 19));
        d_table.describe({ { "gpudsp_format", format_version },
                           { "samp_rate", rate },
                           { "ref_level", reference },
                           { "time_unix", second },
                           { "time_py", date + "Z" } });
    }

    replaced_file d_file;
    std::vector<std::function<void(const pdw*, std::int64_t, char*)>> d_fillers;
    hdf5_table d_table;
};

} // namespace

std::unique_ptr<pdw_output> make_hdf5_output(const std::string& path)
{
    return std::make_unique<hdf5_output>(path);
}

} // namespace gr::gpudsp
