// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/tally.h"

namespace gr::gpudsp::emitters {
namespace {

constexpr std::size_t batch_pulses = 2048;

void add_if_known(series& values, double value)
{
    if (!std::isnan(value))
        values.push_back(value);
}

} // namespace

double tally::add(const sighting& pulse, const pdw& word)
{
    const bool follows = d_sums.pulses++ > 0 && pulse.breaks == d_latest.breaks;
    const double interval = follows ? pulse.time - d_latest.time : NAN;
    if (!follows) {
        take_times();
        d_times.clear();
    }
    d_latest = pulse;
    d_sums.first_s = std::fmin(d_sums.first_s, word.toa_s);
    d_sums.last_s = std::fmax(d_sums.last_s, word.toa_s);
    add_if_known(d_times, pulse.time);
    if (!pulse.overlaps)
        d_looks.push_back({ pulse.frequency, pulse.width, word.bandwidth_hz });
    if (d_times.size() == batch_pulses) {
        take_times();
        d_times.erase(d_times.begin(), d_times.end() - 1);
    }
    if (d_sums.pulses % batch_pulses == 0)
        take_looks();
    return interval;
}

void tally::take_times()
{
    d_latest_rhythm = rhythm_of(d_times, d_latest.time_step, d_latest_rhythm);
    d_sums.missed += d_latest_rhythm.missed;
    // A short batch may have no kind for want of pulses.
    if (d_latest_rhythm.kind != pri_pattern::unknown || d_times.size() > batch_pulses / 8)
        d_rhythms.add(d_latest_rhythm, size_of(d_times), d_latest.time_step);
}

void tally::take_looks()
{
    series widths, frequencies, bandwidths;
    for (const look& seen : d_looks)
        add_if_known(widths, seen.width);
    const estimate width = robust_estimate(widths);
    const double reach = 4 * width.spread + 1.5 * d_latest.tick;
    for (const look& seen : d_looks) {
        // A pulse of another width has collided, and may have the other's frequency.
        if (std::abs(seen.width - width.centre) > reach)
            continue;
        add_if_known(frequencies, seen.frequency);
        add_if_known(bandwidths, seen.bandwidth);
        if (!std::isnan(seen.width)) {
            d_width_sum += seen.width;
            ++d_width_count;
        }
    }
    d_channels.add(std::move(frequencies), width.centre, median(bandwidths));
    d_looks.clear();
}

emitter_summary tally::summary(std::int32_t number) const
{
    tally whole = *this;
    whole.take_times();
    whole.take_looks();
    emitter_summary result = whole.d_sums;
    result.number = number;

    if (whole.d_width_count > 0)
        result.width_s = whole.d_width_sum / whole.d_width_count;
    whole.d_channels.describe(result);
    whole.d_rhythms.describe(result);
    result.duty = result.width_s / result.pri_s;
    return result;
}

} // namespace gr::gpudsp::emitters
