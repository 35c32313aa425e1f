// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/channel_list.h"
#include "emitters/modes.h"

namespace gr::gpudsp::emitters {
namespace {

constexpr std::size_t most_channels = 256;

} // namespace

void channel_list::add(series frequencies, double width, double bandwidth)
{
    sort_rising(frequencies);
    d_pulses += size_of(frequencies);
    // A spectrum is about 1/width wide, so much finer steps are no other channel.
    const double resolution = std::fmax(0.01 / width, 0);
    // The middle of a ragged spectrum is measured at one of a few places.
    const double leeway = std::fmax(resolution, 0.12 * bandwidth);
    for (const stretch mode : modes_of(frequencies, resolution)) {
        const double* sorted = frequencies.data() + mode.begin;
        const int count = mode.size();
        const double low = sorted[0];
        const double high = sorted[count - 1];
        const double quartiles = sorted[count - 1 - count / 4] - sorted[count / 4];
        d_low = std::fmin(d_low, low);
        d_high = std::fmax(d_high, high);
        // An agile emitter's band is flat, and wider than its pulses' spectrum.
        const bool is_band = quartiles * width > 1 && high - low < 2.6 * quartiles &&
                             count * 4 > size_of(frequencies) && count >= 16;
        if (!is_band)
            add({ sorted[count / 2], quartiles + leeway, low, high, count });
    }
}

void channel_list::add(const channel& seen)
{
    for (channel& known : d_channels)
        if (std::abs(known.centre - seen.centre) <= known.reach + seen.reach) {
            known.pulses += seen.pulses;
            known.centre += (seen.centre - known.centre) * seen.pulses / known.pulses;
            known.low = std::min(known.low, seen.low);
            known.high = std::max(known.high, seen.high);
            return;
        }
    if (d_channels.size() < most_channels)
        d_channels.push_back(seen);
}

/// Errors make small clusters anywhere, and larger ones within a channel's spectrum.
bool channel_list::is_real(const channel& one, double width) const
{
    return std::none_of(d_channels.begin(), d_channels.end(), [&](const channel& other) {
        const bool is_near = std::abs(other.centre - one.centre) * width < 2;
        return other.pulses > one.pulses * (is_near ? 4 : 15);
    });
}

void channel_list::describe(emitter_summary& summary) const
{
    std::int64_t on_channels = 0;
    for (const channel& known : d_channels) {
        if (!is_real(known, summary.width_s))
            continue;
        on_channels += known.pulses;
        summary.frequencies_hz.push_back(known.centre);
        summary.frequency_min_hz = std::fmin(summary.frequency_min_hz, known.low);
        summary.frequency_max_hz = std::fmax(summary.frequency_max_hz, known.high);
    }
    sort_rising(summary.frequencies_hz);
    if (on_channels * 2 < d_pulses) {
        summary.frequencies_hz.clear();
        summary.frequency_min_hz = d_low;
        summary.frequency_max_hz = d_high;
    }
}

} // namespace gr::gpudsp::emitters
