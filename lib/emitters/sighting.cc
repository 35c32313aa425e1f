// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/sighting.h"
#include <cfloat>
#include <utility>

namespace gr::gpudsp::emitters {
namespace {

constexpr double longest_step_s = 1e6;

/// Larger values are no measurements, and their squares would overflow.
double plausible(double value) { return std::abs(value) < 1e18 ? value : NAN; }

double positive(double value) { return value > 1e-18 ? plausible(value) : NAN; }

double tick_of(const pdw& word)
{
    double tick = positive(1 / word.sample_rate_hz);
    if (std::isnan(tick) && word.width_samples > 0)
        tick = positive(word.width_s / word.width_samples);
    return std::isnan(tick) ? 0 : tick;
}

/// Seconds since 1970 come in steps of a quarter of a microsecond.
double time_step_of(const pdw& word, double tick)
{
    const double rounding = std::abs(word.toa_s) * DBL_EPSILON;
    return tick > 0 || rounding > 0.01 * word.width_s ? std::fmax(tick, rounding) : 0;
}

} // namespace

double sighting_reader::time_of(double arrival, double width)
{
    if (std::isnan(arrival))
        return NAN;
    // Times stay as they are where they can, so that a PRI is exactly their difference.
    if (std::isnan(d_latest))
        d_latest = std::abs(arrival) > longest_step_s ? 0 : arrival;
    const double time = arrival - d_origin + d_time_at_origin;
    const double step = time - d_latest;
    const double wider = std::max(width, std::exchange(d_latest_width, width));
    // Errors can swap two pulses that touch. A longer step back is another capture, and
    // so is a leap that would leave later times too few digits.
    if (step < -wider || std::abs(step) > longest_step_s) {
        d_origin = arrival;
        d_time_at_origin = d_latest;
        ++d_breaks;
    } else {
        d_latest = std::max(time, d_latest);
    }
    return d_latest;
}

sighting sighting_reader::read(const pdw& word)
{
    using namespace pulse_flag;
    if ((word.flags & (gap | retune)) != 0 && !(word.pri_s > 0))
        ++d_breaks;
    const double width = positive(word.width_s);
    const double time = time_of(plausible(word.toa_s), std::fmax(width, 0));
    const double tick = tick_of(word);
    return { (word.flags & split) != 0 ? NAN : time,
             plausible(word.frequency_hz),
             (word.flags & (truncated | split)) != 0 ? NAN : width,
             tick,
             time_step_of(word, tick),
             d_breaks,
             0,
             (word.flags & overlap) != 0 };
}

} // namespace gr::gpudsp::emitters
