// SPDX-License-Identifier: GPL-3.0-or-later
// Makes one report of a profile's meters and findings.

#include "blocks/flowgraph_watch.h"

#include <gnuradio/gpudsp/profile.h>

#include <nlohmann/json.hpp>

#include <algorithm>

namespace gr::gpudsp {
namespace {

using report = nlohmann::ordered_json;

report report_of(const spread& values, int64_t calls)
{
    return { { "total", values.total },
             { "mean", values.total / static_cast<double>(std::max<int64_t>(calls, 1)) },
             { "least", values.least },
             { "most", values.most } };
}

report report_of(const meter_reading::transfers& moved)
{
    return { { "bytes", moved.bytes }, { "seconds", moved.seconds } };
}

report report_of(const std::map<std::string, meter_reading::range>& ranges)
{
    auto rows = report::array();
    for (const auto& [name, range] : ranges)
        rows.push_back({ { "name", name },
                         { "calls", range.calls },
                         { "host_seconds", range.host_seconds },
                         { "device_seconds", range.device_seconds } });
    return rows;
}

/// How long a block kept its thread or its stream busy, whichever is longer, and with
/// what.
std::pair<double, const char*> busiest_part(const meter_reading& own)
{
    const double kernels = own.kernel_seconds.total;
    const double queued = kernels + own.to_device.seconds + own.to_host.seconds;
    if (own.host_seconds >= queued)
        return { own.host_seconds, own.device == "cpu" && 2 * kernels > own.host_seconds
                                       ? "kernels"
                                       : "host" };
    const double most = std::max({ kernels, own.to_device.seconds, own.to_host.seconds });
    return { queued, most == kernels                 ? "kernels"
                     : most == own.to_device.seconds ? "to_device"
                                                     : "to_host" };
}

report row_of(const meter_reading& own, int64_t ring_bytes)
{
    const auto [seconds, part] = busiest_part(own);
    return { { "name", own.name },
             { "device", own.device },
             { "busy_seconds", seconds },
             { "busy_with", part },
             { "calls", own.batches.count },
             { "timed_calls", own.timed_batches },
             { "batch_items", report_of(own.batches, own.batches.count) },
             { "kernel_seconds", report_of(own.kernel_seconds, own.batches.count) },
             { "host_seconds", own.host_seconds },
             { "setup_seconds", own.setup_seconds },
             { "to_device", report_of(own.to_device) },
             { "to_host", report_of(own.to_host) },
             { "pool_bytes", own.pooled_bytes[static_cast<int>(memory_kind::device)] },
             { "pinned_bytes", own.pooled_bytes[static_cast<int>(memory_kind::pinned)] },
             { "ring_bytes", ring_bytes },
             { "ranges", report_of(own.ranges) } };
}

} // namespace

profiler::profiler() : d_watch(std::make_shared<flowgraph_watch>())
{
    meter_set::begin(d_watch);
}

profiler::~profiler()
{
    meter_set::end(*d_watch);
    d_watch->finish();
}

std::string profiler::finish()
{
    meter_set::end(*d_watch);
    auto [placed, leaving] = d_watch->finish();

    std::multimap<std::size_t, report> rows; // from the sources on
    auto first = profile_clock::time_point::max();
    auto last = profile_clock::time_point::min();
    for (const meter_reading& own : d_watch->read()) {
        first = std::min(first, own.first);
        last = std::max(last, own.last);
        rows.emplace(placed[own.name].blocks_before,
                     row_of(own, placed[own.name].ring_bytes));
    }
    for (const auto& [name, own] : placed)
        if (own.is_stock)
            rows.emplace(own.blocks_before, report{ { "name", name },
                                                    { "device", nullptr },
                                                    { "busy_seconds", own.busy_seconds },
                                                    { "busy_with", "host" } });

    auto blocks = report::array();
    report bottleneck;
    double longest = 0;
    for (const auto& [place, row] : rows) {
        blocks.push_back(row);
        if (const double seconds = row["busy_seconds"]; seconds > longest) {
            longest = seconds;
            bottleneck = row["name"];
        }
    }
    auto edges = report::array();
    for (const auto& [ends, bytes] : leaving)
        edges.push_back({ { "from", std::get<0>(ends) },
                          { "port", std::get<1>(ends) },
                          { "to", std::get<2>(ends) },
                          { "bytes", bytes } });
    return report{
        { "seconds", first < last ? in_seconds(last - first) : 0 },
        { "bottleneck", bottleneck },
        { "blocks", blocks },
        { "edges_leaving_gpu", edges },
        { "ranges", report_of(d_watch->outside().read().ranges) }
    }.dump(-1, ' ', false, report::error_handler_t::replace);
}

} // namespace gr::gpudsp
