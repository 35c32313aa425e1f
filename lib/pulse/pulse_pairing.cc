// SPDX-License-Identifier: GPL-3.0-or-later
#include "pulse/pulse_pairing.h"

#include <algorithm>

namespace gr::gpudsp {
namespace {

constexpr int64_t usual_samples = 1 << 16;
constexpr int64_t usual_records = 1 << 16;

} // namespace

pulse_pairing::pulse_pairing(stream& queue, analyser& measurer, int64_t first_offset)
    : d_analyser(measurer),
      d_samples(queue, sizeof(cfloat), first_offset, usual_samples),
      d_records(queue, sizeof(pulse_record), 0, usual_records)
{
}

void pulse_pairing::add_records(const pulse_record* records, int64_t count)
{
    d_records.keep(d_records.extended_by(records, count), d_records.begin());
}

int64_t pulse_pairing::advance(
    const void* samples, int64_t count, int64_t room, pdw* words, float* spectra)
{
    const sample_view view{ d_samples.extended_by(samples, count), sample_format::cf32 };
    const item_view waiting = d_records.extended_by(nullptr, 0);
    const int64_t offered = std::min(waiting.end - waiting.begin, room);
    const auto [measured, needed_from] =
        d_analyser.measure(reinterpret_cast<const pulse_record*>(waiting.kept), offered,
                           view, words, spectra);
    d_records.keep(waiting, waiting.begin + measured);
    d_starved = measured < offered || !has_records();
    d_samples.keep(view, needed_from);
    return measured;
}

void pulse_pairing::forget_samples(int64_t count)
{
    d_samples.keep(d_samples.extended_by(nullptr, 0), d_samples.end() - count);
}

} // namespace gr::gpudsp
