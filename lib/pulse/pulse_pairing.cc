// SPDX-License-Identifier: GPL-3.0-or-later
#include "pulse/pulse_pairing.h"

#include <algorithm>

namespace gr::gpudsp {
namespace {

constexpr int64_t usual_samples = 1 << 16;
constexpr int64_t usual_records = 1 << 16;

} // namespace

pulse_pairing::pulse_pairing(stream& queue, analyser& measurer, int64_t first_offset)
    : d_stream(queue),
      d_analyser(measurer),
      d_samples(queue, sizeof(cfloat), first_offset, usual_samples),
      d_stores{ buffer<pulse_record>(queue), buffer<pulse_record>(queue) }
{
    for (auto& store : d_stores)
        store.reserve(usual_records);
}

void pulse_pairing::add_records(const pulse_record* records, int64_t count)
{
    if (d_end + count > d_stores[d_current].capacity()) {
        const int64_t waiting = d_end - d_first;
        const pulse_record* oldest = d_stores[d_current].data() + d_first;
        d_current = 1 - d_current;
        d_stream.copy(d_stores[d_current].reserve(2 * waiting + count), oldest,
                      waiting * sizeof(pulse_record));
        d_first = 0;
        d_end = waiting;
    }
    d_stream.copy(d_stores[d_current].data() + d_end, records,
                  count * sizeof(pulse_record));
    d_end += count;
}

int64_t pulse_pairing::advance(
    const void* samples, int64_t count, int64_t room, pdw* words, float* spectra)
{
    const sample_view view{ d_samples.extended_by(samples, count), sample_format::cf32 };
    const int64_t offered = std::min(d_end - d_first, room);
    const auto [measured, needed_from] = d_analyser.measure(
        d_stores[d_current].data() + d_first, offered, view, words, spectra);
    d_first += measured;
    d_starved = measured < offered || !has_records();
    d_samples.keep(view, needed_from);
    return measured;
}

void pulse_pairing::forget_samples(int64_t count)
{
    d_samples.keep(d_samples.extended_by(nullptr, 0), d_samples.end() - count);
}

} // namespace gr::gpudsp
