// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/tally.h"
#include "emitters/modes.h"

namespace gr::gpudsp::emitters {
namespace {

constexpr std::size_t batch_pulses = 2048;
constexpr std::size_t most_channels = 256;

void add_if_known(series& values, double value)
{
    if (!std::isnan(value))
        values.push_back(value);
}

} // namespace

double tally::add(const sighting& pulse, double toa_s)
{
    const bool follows = d_sums.pulses++ > 0 && pulse.breaks == d_latest.breaks;
    const double interval = follows ? pulse.time - d_latest.time : NAN;
    if (!follows) {
        take_times();
        d_times.clear();
    }
    d_latest = pulse;
    d_sums.first_s = std::fmin(d_sums.first_s, toa_s);
    d_sums.last_s = std::fmax(d_sums.last_s, toa_s);
    add_if_known(d_times, pulse.time);
    if (!pulse.overlaps) {
        add_if_known(d_frequencies, pulse.frequency);
        add_if_known(d_widths, pulse.width);
    }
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
    if (found.kind == d_fullest_rhythm.kind && found.levels.empty()) {
        d_fullest_rhythm.shortest = std::min(d_fullest_rhythm.shortest, found.shortest);
        d_fullest_rhythm.longest = std::max(d_fullest_rhythm.longest, found.longest);
    } else if (d_times.size() >= d_fullest_batch) {
        d_fullest_rhythm = found;
    }
    d_fullest_batch = std::max(d_fullest_batch, d_times.size());
    d_sums.missed += found.missed;
    d_periods += found.periods;
    d_seconds += found.seconds;
}

void tally::take_looks()
{
    const estimate width = robust_estimate(d_widths);
    const double reach = 4 * width.spread + 1.5 * d_latest.tick;
    for (const double value : d_widths)
        if (std::abs(value - width.centre) <= reach) {
            d_width_sum += value;
            ++d_width_count;
        }

    sort_rising(d_frequencies);
    // A spectrum is about 1/width wide, so much finer steps are no other channel.
    const double resolution = std::fmax(0.01 / width.centre, 0);
    const series& sorted = d_frequencies;
    for (const stretch mode : modes_of(sorted, resolution)) {
        const double low = sorted[mode.begin];
        const double high = sorted[mode.end - 1];
        d_sums.frequency_min_hz = std::fmin(d_sums.frequency_min_hz, low);
        d_sums.frequency_max_hz = std::fmax(d_sums.frequency_max_hz, high);
        const int quarter = mode.size() / 4;
        const double quartiles =
            sorted[mode.end - 1 - quarter] - sorted[mode.begin + quarter];
        // An agile emitter's band is flat, and wider than its pulses' spectrum.
        const bool is_band = quartiles * width.centre > 1 &&
                             high - low < 2.6 * quartiles &&
                             mode.size() * 4 > size_of(sorted) && mode.size() >= 16;
        if (!is_band)
            add_channel({ sorted[mode.begin + mode.size() / 2], quartiles + resolution,
                          mode.size() });
    }
    d_frequency_count += size_of(sorted);
    d_widths.clear();
    d_frequencies.clear();
}

void tally::add_channel(const channel& seen)
{
    for (channel& known : d_channels)
        if (std::abs(known.centre - seen.centre) <= known.reach + seen.reach) {
            known.pulses += seen.pulses;
            known.centre += (seen.centre - known.centre) * seen.pulses / known.pulses;
            return;
        }
    if (d_channels.size() < most_channels)
        d_channels.push_back(seen);
}

emitter_summary tally::summary(std::int32_t number) const
{
    tally whole = *this;
    whole.take_times();
    whole.take_looks();
    emitter_summary result = whole.d_sums;
    result.number = number;

    std::int64_t busiest = 0;
    std::int64_t on_channels = 0;
    for (const channel& known : whole.d_channels)
        busiest = std::max(busiest, known.pulses);
    for (const channel& known : whole.d_channels)
        if (known.pulses * 20 >= busiest) {
            result.frequencies_hz.push_back(known.centre);
            on_channels += known.pulses;
        }
    if (on_channels * 2 < whole.d_frequency_count)
        result.frequencies_hz.clear();
    sort_rising(result.frequencies_hz);

    if (whole.d_width_count > 0)
        result.width_s = whole.d_width_sum / whole.d_width_count;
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
