// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/cuda_device.h"
#include "compute/metered_call.h"
#include "pulse/analyser.h"
#include "pulse/detector.h"
#include "whole/array_drain.h"
#include "whole/array_feed.h"

namespace gr::gpudsp {
namespace {

/// The PDWs of an array, on the device until their number is known, and from then on
/// downloaded while the next ones are measured.
class pdw_gatherer
{
public:
    pdw_gatherer(stream& queue, analyser& measurer)
        : d_stream(queue), d_analyser(measurer)
    {
    }

    void add(const detections& found) { measure(found, 0, found.count); }

    pdw_array add_last(const detections& found)
    {
        constexpr int64_t slice = 1 << 15;
        const int64_t total = d_count + found.count;
        pdw_array result{ host_memory(total), total };
        // Made last, so that it settles before the result can go.
        const auto link = total > slice ? d_stream.owner().make_stream() : nullptr;
        stream& carrier = link ? *link : d_stream;
        d_words.reserve(total, d_count);
        for (int64_t first = 0, sent = 0; sent < total;) {
            // The link is idle during the first slice, and the slower from then on.
            const int64_t count =
                std::min(found.count - first, first == 0 ? slice : 2 * slice);
            measure(found, first, count);
            first += count;
            carrier.follow(d_stream);
            carrier.download(result.data.get() + sent, d_words.data() + sent,
                             (d_count - sent) * sizeof(pdw));
            sent = d_count;
        }
        carrier.synchronize();
        return result;
    }

private:
    void measure(const detections& found, int64_t first, int64_t count)
    {
        pdw* room = d_words.reserve(d_count + count, d_count) + d_count;
        d_analyser.measure(found.records + first, count, found.samples, room, nullptr);
        d_count += count;
    }

    std::shared_ptr<pdw> host_memory(int64_t count) const
    {
        const std::size_t bytes = count * sizeof(pdw);
        std::shared_ptr<char> memory = pinned_result(d_stream.owner(), bytes);
        if (!memory)
            memory.reset(new char[bytes], std::default_delete<char[]>());
        return std::reinterpret_pointer_cast<pdw>(memory);
    }

    stream& d_stream;
    analyser& d_analyser;
    buffer<pdw> d_words{ d_stream };
    int64_t d_count = 0;
};

} // namespace

void* array_entry_stream(int gpu) { return native_stream(entry_stream(gpu)); }

pdw_array extract_pdws(const sample_array& samples, const array_pdw_options& settings)
{
    const double rate = validated(settings).required_rate("pdws");
    const detection_rules rules = make_rules(settings, settings, settings, settings);
    const sample_format format = settings.format.value_or(sample_format::cf32);
    const array_stream queue(settings.device, samples.gpu);
    metered_call call("arrays.pdws", *queue);
    call.set_batch(samples.count);

    array_feed feed(*queue, samples, sample_bytes(format));
    detector finder(*queue, rules, format, feed.largest_batch(),
                    detector::output::in_place);
    finder.clock().begin({ rate, settings.center, settings.start_time }, samples.count);
    analyser measurer(*queue, rate, settings.center.value_or(0), settings);
    pdw_gatherer words(*queue, measurer);
    for (;;) {
        const auto batch = feed.next();
        finder.begin(batch.data, batch.count, batch.last);
        if (batch.last)
            return words.add_last(finder.finish());
        words.add(finder.finish());
    }
}

} // namespace gr::gpudsp
