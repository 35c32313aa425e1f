// SPDX-License-Identifier: GPL-3.0-or-later
#include "pulse/detection_rules.h"

#include <gnuradio/gpudsp/options.h>

#include <boost/math/special_functions/beta.hpp>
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

/// The multiple of the measured floor that noise passes at `rate` a sample. A mean of n
/// powers over a floor that is itself a mean of m has an F distribution. The floor's
/// worth in samples and the share of crossings that start a pulse are fitted to noise.
double threshold_for(double rate, judged unit)
{
    constexpr double floor_samples = 4500;
    constexpr double pulses_for_each_crossing = 0.52;
    const bool windows = unit == judged::windows;
    const double samples = windows ? weak_window : 1;
    const double chance = windows ? rate * cell_samples / pulses_for_each_crossing : rate;
    const double share = boost::math::ibetac_inv(samples, floor_samples, chance);
    return share / (1 - share) * floor_samples / samples;
}

/// In dB above the floor, or fixed.
level threshold_of(const detection_options& options,
                   const preset_options& preset,
                   judged unit)
{
    if (preset.false_alarm_rate && unit == judged::cells)
        throw parameter_error("false_alarm_rate sets the threshold of a preset; give "
                              "the preset weak or short as well");
    if (preset.false_alarm_rate && options.threshold)
        throw parameter_error(
            "false_alarm_rate sets the threshold, which is given too; leave one out");
    if (options.threshold || unit == judged::cells)
        return options.threshold.value_or(automatic_threshold);
    const double rate = preset.false_alarm_rate.value_or(1e-9);
    return { 10 * std::log10(threshold_for(rate, unit)), level::unit::db_above_floor };
}

double usual_hysteresis(double threshold_db, judged unit)
{
    if (unit == judged::windows) // half way down to the floor
        return threshold_db - 10 * std::log10((power_ratio(threshold_db) + 1) / 2);
    return std::clamp(threshold_db - least_automatic_off_db, 0.0,
                      unit == judged::cells ? automatic_hysteresis_db : 3.0);
}

void set_levels(detection_rules& rules,
                const detection_options& options,
                const preset_options& preset)
{
    rules.unit = preset.preset == preset_kind::short_pulses  ? judged::samples
                 : preset.preset == preset_kind::weak_pulses ? judged::windows
                                                             : judged::cells;
    const level threshold = threshold_of(options, preset, rules.unit);
    rules.follows_floor = threshold.kind == level::unit::db_above_floor;
    rules.automatic = !options.threshold;
    if (rules.follows_floor) {
        const double hysteresis =
            options.hysteresis.value_or(usual_hysteresis(threshold.value, rules.unit));
        if (hysteresis >= threshold.value)
            throw parameter_error(fmt::format(
                "hysteresis is {:g} dB, so a pulse would end only below the noise floor; "
                "give less than the threshold's {:g} dB",
                hysteresis, threshold.value));
        rules.on_power = power_ratio(threshold.value);
        rules.off_power = power_ratio(threshold.value - hysteresis);
        return;
    }
    if (rules.unit == judged::windows)
        throw parameter_error("threshold is fixed, but the weak preset follows the noise "
                              "floor; give a height above it (3dB), or false_alarm_rate");
    rules.unit = judged::samples;
    // Squared in single precision, as samples are: one equal to the threshold passes.
    const auto magnitude = static_cast<float>(threshold.value);
    rules.on_power = magnitude * magnitude;
    rules.off_power = rules.on_power / power_ratio(options.hysteresis.value_or(0));
}

} // namespace

detection_rules make_rules(const detection_options& options,
                           const floor_options& floor,
                           const preset_options& preset,
                           const rate_options& rate)
{
    detection_rules rules{};
    set_levels(rules, options, preset);
    rules.min_floor = floor.min_floor ? power_ratio(*floor.min_floor) : 0;
    rules.frames_before = floor.frames_before;

    const auto at_least = [&](const char* name, const duration& length) {
        return static_cast<int64_t>(std::ceil(in_samples(name, length, rate)));
    };
    const duration usual_width{ preset.preset == preset_kind::short_pulses ? 1.0 : 4.0 };
    rules.min_width = std::max<int64_t>(
        at_least("min_width", options.min_width.value_or(usual_width)), 1);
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
