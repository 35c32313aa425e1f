// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/gpudsp/options.h>

#include <fmt/format.h>

namespace gr::gpudsp {

double rate_options::required_rate(const std::string& user) const
{
    if (!sample_rate)
        throw parameter_error(user + " needs the sample rate; give sample_rate");
    return *sample_rate;
}

namespace detail {

void check_range(const char* name, double value, double least, double most)
{
    if (!(value >= least && value <= most))
        throw parameter_error(fmt::format("{} is {}; give a value from {:.7g} to {:.7g}",
                                          name, value, least, most));
}

void check_range(const char* name, const level& value, double, double)
{
    const bool usable = value.kind == level::unit::magnitude
                            ? value.value >= 1e-15 && value.value <= 1e15
                            : value.value >= 1 && value.value <= 150;
    if (!usable)
        throw parameter_error(
            fmt::format("{} is {}; give a magnitude from 1e-15 to 1e15, or 1dB to 150dB "
                        "above the noise floor. A level below full scale is written "
                        "-20dBFS",
                        name, text::show(value)));
}

void check_range(const char* name, const duration& value, double, double)
{
    if (!(value.value >= 0))
        throw parameter_error(
            fmt::format("{} is {}; give zero or more", name, text::show(value)));
}

} // namespace detail
} // namespace gr::gpudsp
