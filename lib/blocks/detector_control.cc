// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/detector_control.h"
#include "blocks/commands.h"
#include "pulse/detection_rules.h"
#include <algorithm>
#include <utility>

namespace gr::gpudsp {
namespace {

/// So that one message can go to a radio and to the detector.
std::string own_name(const std::string& key)
{
    if (key == "rate" || key == "samp_rate")
        return "sample_rate";
    return key == "freq" ? "center" : key;
}

} // namespace

detector_control::detector_control(const pulse_detector::options& first)
    : d_settings{ first, {}, first, first, first },
      d_assumed{ first.sample_rate, std::nullopt, first.start_time }
{
}

void detector_control::set(const setting_texts& texts)
{
    const std::lock_guard lock(d_mutex);
    settings changed = d_settings;
    for (const auto& [name, value] : texts)
        set_option(changed, name, value);
    make_rules(validated(changed), changed, changed,
               { changed.sample_rate ? changed.sample_rate : d_assumed.rate });
    if (d_tagged_rate)
        make_rules(changed, changed, changed, { d_tagged_rate });
    for (const auto& [name, value] :
         { std::pair("center", changed.center), { "sample_rate", changed.sample_rate } })
        if (texts.count(name) > 0 && !value)
            throw parameter_error(std::string(name) +
                                  " has no default to go back to; give a number");
    d_settings = changed;
    stream_event& pending = d_pending ? *d_pending : d_pending.emplace();
    if (texts.count("center") > 0)
        pending.center = d_ever_set.center = changed.center;
    if (texts.count("sample_rate") > 0)
        pending.rate = d_ever_set.rate = changed.sample_rate;
}

std::vector<std::string> detector_control::obey(const pmt::pmt_t& message)
{
    const auto rows = describe_options<settings>();
    setting_texts texts;
    std::vector<std::string> unknown;
    for (const auto& [key, value] : read_command(message)) {
        const std::string name = own_name(key);
        if (std::any_of(rows.begin(), rows.end(),
                        [&](const auto& row) { return row.name == name; }))
            texts[name] = value;
        else
            unknown.push_back(name);
    }
    set(texts);
    return unknown;
}

detector_control::settings detector_control::current() const
{
    const std::lock_guard lock(d_mutex);
    settings now = d_settings;
    if (!now.sample_rate)
        now.sample_rate = d_assumed.rate;
    return now;
}

void detector_control::note_rate(double rate)
{
    const std::lock_guard lock(d_mutex);
    d_tagged_rate = rate;
}

void detector_control::assume(double rate, double center)
{
    const std::lock_guard lock(d_mutex);
    d_assumed.rate = rate;
    d_assumed.center = center;
}

stream_clock::settings detector_control::assumed() const
{
    const std::lock_guard lock(d_mutex);
    return d_assumed;
}

std::optional<detector_control::change> detector_control::take(bool is_new_stream)
{
    const std::lock_guard lock(d_mutex);
    const auto pending = std::exchange(d_pending, std::nullopt);
    if (is_new_stream)
        return change{ d_settings, d_ever_set };
    return pending ? std::optional(change{ d_settings, *pending }) : std::nullopt;
}

} // namespace gr::gpudsp
