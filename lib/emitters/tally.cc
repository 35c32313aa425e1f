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
    d_latest_rhythm = rhythm_of(d_times, d_latest.tick, d_latest_rhythm);
    const rhythm& found = d_latest_rhythm;
    if (found.kind == pri_pattern::unknown)
        return;
    d_sums.missed += found.missed;
    const double change = found.seconds / found.periods * d_periods / d_seconds - 1;
    const bool is_as_before = found.kind == d_fullest_rhythm.kind &&
                              (found.levels.empty() || std::abs(change) < 0.01);
    if (is_as_before && found.levels.empty()) {
        d_fullest_rhythm.shortest = std::min(d_fullest_rhythm.shortest, found.shortest);
        d_fullest_rhythm.longest = std::max(d_fullest_rhythm.longest, found.longest);
    } else if (d_times.size() >= d_fullest_batch) {
        d_fullest_rhythm = found;
        // A mean over two modes would be a PRI that was never sent.
        if (!is_as_before)
            d_periods = d_seconds = 0;
    } else if (!is_as_before) {
        return;
    }
    d_fullest_batch = std::max(d_fullest_batch, d_times.size());
    d_periods += found.periods;
    d_seconds += found.seconds;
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
    const rhythm& timing = whole.d_fullest_rhythm;
    if (whole.d_periods > 0)
        result.pri_s = whole.d_seconds / whole.d_periods;
    result.pri_kind = timing.kind;
    result.pri_levels_s = timing.levels;
    result.pri_min_s = timing.shortest;
    result.pri_max_s = timing.longest;
    result.frame_s = timing.frame;
    result.duty = result.width_s / result.pri_s;
    return result;
}

} // namespace gr::gpudsp::emitters
