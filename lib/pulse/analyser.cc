// SPDX-License-Identifier: GPL-3.0-or-later
#include "pulse/analyser.h"

#include "compute/backend.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace gr::gpudsp {
namespace {

constexpr int least_measuring_order = 4;

cosine_window weights_of(window_kind window)
{
    switch (window) {
    case window_kind::hann:
        return { { 0.5F, 0.5F } };
    case window_kind::hamming:
        return { { 0.54F, 0.46F } };
    case window_kind::blackman:
        return { { 0.42F, 0.5F, 0.08F } };
    case window_kind::blackman_harris:
        return { { 0.35875F, 0.48829F, 0.14128F, 0.01168F } };
    case window_kind::flattop:
        return { { 0.21557895F, 0.41663158F, 0.27726316F, 0.08357895F, 0.00694737F } };
    default:
        return { { 1 } };
    }
}

int64_t total_of(const group_census& census)
{
    return std::accumulate(std::begin(census.counts), std::end(census.counts), int64_t{});
}

} // namespace

void check_spectrum(const spectrum_options& spectrum)
{
    const int64_t size = spectrum.spectrum_size;
    if (const int64_t above = int64_t{ 1 } << ceil_log2(size); above != size)
        throw parameter_error(
            fmt::format("spectrum_size is {}; give a power of two, such as {} or {}",
                        size, above / 2, above));
}

analyser::analyser(stream& queue,
                   double sample_rate,
                   double center,
                   const measurement_options& measurement,
                   const spectrum_options& spectrum)
    : d_stream(queue),
      d_sample_rate(sample_rate),
      d_center(center),
      d_measurement(measurement),
      d_window(weights_of(spectrum.window)),
      d_spectrum_order(ceil_log2(spectrum.spectrum_size))
{
    constexpr int64_t usual_pulses = 1 << 16;
    d_ranks.reserve(usual_pulses);
    d_sorted.reserve(usual_pulses);
    d_frames.reserve(std::min(queue.owner().fft_points(), longest_pulse));
}

group_job analyser::group(const pulse_record* records,
                          int64_t count,
                          const sample_view& samples,
                          int least_order,
                          const pdw* words)
{
    d_stream.zero(d_census.on_device(), sizeof(group_census));
    return { records,
             count,
             samples.begin,
             samples.end,
             least_order,
             words,
             d_census.on_device(),
             d_ranks.reserve(count),
             d_sorted.reserve(count) };
}

template <class Transform>
group_census
analyser::for_each_batch(group_job job, const sample_view& samples, Transform&& transform)
{
    group_census census{};
    with_loops<analyser_loops>(d_stream, [&](auto loops) {
        loops.count_groups(d_stream, job);
        d_census.request();
        census = d_census.get();
        if (census.malformed != 0)
            throw parameter_error(
                "a pulse record does not match the packed samples; connect both outputs "
                "of one pulse_detector, and let blocks between them only drop records");
        job.count = census.arrived;
        if (total_of(census) > 0)
            loops.sort_groups(d_stream, job);

        const int* members = job.sorted;
        for (int order = job.least_order; order < order_count; ++order) {
            const int64_t most =
                std::max<int64_t>(d_stream.owner().fft_points() >> order, 1);
            for (int64_t left = census.counts[order]; left > 0;) {
                const int64_t size = std::min(left, most);
                cfloat* frames =
                    d_frames.reserve(d_stream.owner().fft_room(size << order));
                transform(loops, pulse_batch{ job.records, members, size, order, frames,
                                              samples });
                members += size;
                left -= size;
            }
        }
    });
    return census;
}

analyser::outcome analyser::measure(const pulse_record* records,
                                    int64_t count,
                                    const sample_view& samples,
                                    pdw* words,
                                    float* spectra)
{
    if (count == 0)
        return { 0, samples.begin };
    const group_job all = group(records, count, samples, least_measuring_order, words);
    measure_job job{ { records, nullptr, 0, 0, nullptr, samples },
                     d_sample_rate,
                     d_center,
                     static_cast<float>(d_measurement.reference_level.value_or(NAN)),
                     d_previous,
                     words };
    with_loops<analyser_loops>(
        d_stream, [&](auto loops) { loops.begin_words(d_stream, job, all); });
    const group_census census =
        for_each_batch(all, samples, [&](auto loops, pulse_batch batch) {
            job.batch = batch;
            loops.measure(d_stream, job);
        });
    const int64_t measured = census.arrived;
    if (measured > 0)
        d_previous = census.last;
    if (measured > 0 && d_measurement.intrapulse)
        for_each_batch(
            group(records, measured, samples, least_measuring_order), samples,
            [&](auto loops, pulse_batch batch) {
                loops.look_inside(
                    d_stream,
                    { batch, d_phases.reserve(batch.count << batch.order), words });
            });
    if (measured > 0 && spectra != nullptr)
        for_each_batch(group(records, measured, samples, d_spectrum_order), samples,
                       [&](auto loops, pulse_batch batch) {
                           loops.make_spectra(
                               d_stream, { batch, d_window, d_spectrum_order, spectra });
                       });
    return { measured, census.needed_from };
}

} // namespace gr::gpudsp
