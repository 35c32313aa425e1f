// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/sighting.h"

namespace gr::gpudsp::emitters {
namespace {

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

} // namespace

sighting sighting_reader::read(const pdw& word)
{
    using namespace pulse_flag;
    if ((word.flags & (gap | retune)) != 0 && !(word.pri_s > 0))
        ++d_breaks;
    const double width = positive(word.width_s);
    double time = plausible(word.toa_s) + d_shift;
    if (time < d_latest) {
        // Errors can swap two pulses that touch. A longer step back is another capture.
        if (d_latest - time > std::fmax(width, d_latest_width)) {
            d_shift += d_latest - time;
            ++d_breaks;
        }
        time = d_latest;
    }
    if (!std::isnan(time)) {
        d_latest = time;
        d_latest_width = std::fmax(width, 0);
    }
    return { (word.flags & split) != 0 ? NAN : time,
             plausible(word.frequency_hz),
             (word.flags & (truncated | split)) != 0 ? NAN : width,
             tick_of(word),
             d_breaks,
             0,
             (word.flags & overlap) != 0 };
}

} // namespace gr::gpudsp::emitters
