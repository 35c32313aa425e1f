// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/meter.h"

#include <gnuradio/gpudsp/errors.h>

#include <algorithm>
#include <utility>

namespace gr::gpudsp {
namespace {

struct current_meters {
    std::atomic<bool> exist = false; ///< spares the lock while there are none
    std::mutex mutex;
    std::shared_ptr<meter_set> meters;
};

current_meters& profiling()
{
    static auto* const state = new current_meters;
    return *state;
}

} // namespace

void spread::add(double value, double weight)
{
    least = count == 0 ? value : std::min(least, value);
    most = std::max(most, value);
    total += value * weight;
    ++count;
}

meter::meter(const std::string& name, const std::string& device)
{
    d_reading.name = name;
    d_reading.device = device;
}

void meter::add(call_record&& call)
{
    const auto now = profile_clock::now();
    const std::lock_guard lock(d_mutex);
    d_reading.first = std::min(d_reading.first, call.began);
    d_reading.last = std::max(d_reading.last, now);
    d_reading.host_seconds += in_seconds(now - call.began - call.waited);
    d_reading.setup_seconds += in_seconds(call.setup);
    d_reading.to_device.bytes += call.uploaded;
    d_reading.to_host.bytes += call.downloaded;
    for (const int kind : { 0, 1 })
        d_reading.pooled_bytes[kind] =
            std::max(d_reading.pooled_bytes[kind], call.pooled_bytes[kind]);
    for (timed_span& span : call.spans)
        d_queued.push_back({ std::move(span), d_reading.batches.count,
                             static_cast<double>(call.weight) });
    if (call.batch > 0) {
        d_reading.batches.add(static_cast<double>(call.batch));
        choose_next_weight(now);
    }
    // Asking about a span that has just been queued would be in vain.
    constexpr std::size_t worth_asking = 32;
    if (d_queued.size() >= worth_asking && !call.spans.empty())
        collect(false);
}

void meter::choose_next_weight(profile_clock::time_point now)
{
    constexpr double least_seconds_apart = 2e-3;
    constexpr int64_t always_timed =
        8; // the first ones load kernels, and stand for no others
    const int64_t batches = d_reading.batches.count;
    if (batches == d_next_timed) {
        ++d_reading.timed_batches;
        const double pace =
            in_seconds(now - d_reading.first) / static_cast<double>(batches);
        const auto stride = batches < always_timed || d_reading.device == "cpu"
                                ? 0
                                : static_cast<int64_t>(least_seconds_apart / pace);
        d_latest_timed = batches;
        // At random, lest it keep step with a pattern of batches.
        d_next_timed = batches + 1 + static_cast<int64_t>(d_random() % (2 * stride + 1));
    }
    d_next_weight = batches + 1 == d_next_timed ? d_next_timed - d_latest_timed : 0;
}

void meter::add_range(const std::string& name, double host_seconds)
{
    const std::lock_guard lock(d_mutex);
    auto& range = d_reading.ranges[name];
    ++range.calls;
    range.host_seconds += host_seconds;
}

void meter::note_end()
{
    const std::lock_guard lock(d_mutex);
    d_reading.last = profile_clock::now();
}

void meter::collect(bool wait)
{
    try {
        for (; !d_queued.empty(); d_queued.pop_front()) {
            const queued_span& span = d_queued.front();
            if (wait)
                span.to->wait();
            else if (!span.to->done())
                return;
            const double seconds = span.to->seconds_since(*span.from);
            if (span.kind != activity::kernels) {
                (span.kind == activity::upload ? d_reading.to_device.seconds
                 : span.kind == activity::download
                     ? d_reading.to_host.seconds
                     : d_reading.ranges[span.range].device_seconds) +=
                    seconds * span.weight;
                continue;
            }
            if (std::exchange(d_open_batch, span.batch_number) != span.batch_number &&
                d_open_seconds > 0)
                d_reading.kernel_seconds.add(std::exchange(d_open_seconds, 0),
                                             d_open_weight);
            d_open_seconds += seconds;
            d_open_weight = span.weight;
        }
    } catch (const device_error&) {
        d_queued.clear(); // the work's own next call reports the failure
    }
}

meter_reading meter::read()
{
    const std::lock_guard lock(d_mutex);
    collect(true);
    meter_reading reading = d_reading;
    if (d_open_seconds > 0)
        reading.kernel_seconds.add(d_open_seconds, d_open_weight);
    // For the batches since the last that was timed.
    const double scale = d_latest_timed > 0 ? static_cast<double>(reading.batches.count) /
                                                  static_cast<double>(d_latest_timed)
                                            : 1;
    for (double* seconds : { &reading.kernel_seconds.total, &reading.to_device.seconds,
                             &reading.to_host.seconds })
        *seconds *= scale;
    for (auto& [name, range] : reading.ranges)
        range.device_seconds *= scale;
    return reading;
}

std::shared_ptr<meter_set> meter_set::current()
{
    if (!profiling().exist)
        return nullptr;
    const std::lock_guard lock(profiling().mutex);
    return profiling().meters;
}

void meter_set::begin(const std::shared_ptr<meter_set>& meters)
{
    const std::lock_guard lock(profiling().mutex);
    if (profiling().meters)
        throw parameter_error("a profile is already being taken; end that one first");
    profiling().meters = meters;
    profiling().exist = true;
}

void meter_set::end(const meter_set& meters)
{
    const std::lock_guard lock(profiling().mutex);
    if (profiling().meters.get() == &meters) {
        profiling().exist = false;
        profiling().meters.reset();
    }
}

std::shared_ptr<meter> meter_set::meter_of(const std::string& name,
                                           const std::string& device)
{
    const std::lock_guard lock(d_mutex);
    auto& found = d_meters[{ name, device }];
    if (!found)
        found = std::make_shared<meter>(name, device);
    return found;
}

std::vector<meter_reading> meter_set::read()
{
    const std::lock_guard lock(d_mutex);
    std::vector<meter_reading> readings;
    readings.reserve(d_meters.size());
    for (const auto& [key, own] : d_meters)
        readings.push_back(own->read());
    return readings;
}

} // namespace gr::gpudsp
