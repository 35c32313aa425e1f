// SPDX-License-Identifier: GPL-3.0-or-later
#include "pulse/detection_rules.h"

#include <gnuradio/gpudsp/options.h>

#include <fmt/format.h>

#include <algorithm>

namespace gr::gpudsp {
namespace {

constexpr level automatic_threshold{ 9, level::unit::db_above_floor };
constexpr double automatic_hysteresis_db = 5;

/// Lower than this above the floor, noise alone would hold a pulse open.
constexpr double least_automatic_off_db = 3;

float power_ratio(double db) { return static_cast<float>(std::pow(10.0, db / 10)); }

double in_samples(const char* name, const duration& length, const rate_options& rate)
{
    double samples = length.value;
    if (length.kind == duration::unit::seconds)
        samples *= rate.required_rate(fmt::format("{} as a time", name));
    // 1us at 10 MS/s is 10 samples, whichever way the product was rounded.
    if (std::abs(samples - std::round(samples)) < 1e-6)
        samples = std::round(samples);
    if (samples > longest_pulse)
        throw parameter_error(fmt::format("{} is {:g} samples; give at most {}, the "
                                          "longest pulse that is measured whole",
                                          name, samples, longest_pulse));
    return samples;
}

} // namespace

detection_rules make_rules(const detection_options& options,
                           const floor_options& floor,
                           const rate_options& rate)
{
    detection_rules rules{};
    const level threshold = options.threshold.value_or(automatic_threshold);
    rules.follows_floor = threshold.kind == level::unit::db_above_floor;
    rules.automatic = !options.threshold;
    if (rules.follows_floor) {
        const double hysteresis = options.hysteresis.value_or(std::clamp(
            threshold.value - least_automatic_off_db, 0.0, automatic_hysteresis_db));
        if (hysteresis >= threshold.value)
            throw parameter_error(fmt::format(
                "hysteresis is {:g} dB, so a pulse would end only below the noise floor; "
                "give less than the threshold's {:g} dB",
                hysteresis, threshold.value));
        rules.on_power = power_ratio(threshold.value);
        rules.off_power = power_ratio(threshold.value - hysteresis);
    } else {
        // Squared in single precision, as samples are: one equal to the threshold passes.
        const auto magnitude = static_cast<float>(threshold.value);
        rules.on_power = magnitude * magnitude;
        rules.off_power = rules.on_power / power_ratio(options.hysteresis.value_or(0));
    }

    rules.min_floor = floor.min_floor ? power_ratio(*floor.min_floor) : 0;

    const auto at_least = [&](const char* name, const duration& length) {
        return static_cast<int64_t>(std::ceil(in_samples(name, length, rate)));
    };
    rules.min_width = std::max<int64_t>(at_least("min_width", options.min_width), 1);
    rules.min_gap = at_least("min_gap", options.min_gap);
    if (options.max_width) {
        rules.max_width =
            static_cast<int64_t>(in_samples("max_width", *options.max_width, rate));
        if (rules.max_width < rules.min_width)
            throw parameter_error(
                fmt::format("max_width is {} samples and min_width is {}, so no pulse "
                            "could pass; raise the one or lower the other",
                            rules.max_width, rules.min_width));
    }
    return rules;
}

} // namespace gr::gpudsp
