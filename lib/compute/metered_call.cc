// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/metered_call.h"

#include "compute/cuda_device.h"

#include <gnuradio/gpudsp/errors.h>
#include <gnuradio/gpudsp/profile.h>

#include <algorithm>
#include <utility>

namespace gr::gpudsp {
namespace {

/// Null unless it has a meter.
thread_local metered_call* current_call = nullptr;

std::shared_ptr<meter> meter_of_job(const std::string& name, const stream& queue)
{
    const auto meters = meter_set::current();
    return meters ? meters->meter_of(name, queue.owner().name()) : nullptr;
}

/// Null on a device that has failed, which the work's own next call reports.
std::shared_ptr<timestamp> stamp_or_null(stream& queue) noexcept
{
    try {
        return queue.stamp();
    } catch (const device_error&) {
        return nullptr;
    }
}

} // namespace

metered_call::metered_call(const std::string& name,
                           stream& queue,
                           std::shared_ptr<meter> charged)
    : d_stream(queue), d_meter(std::move(charged)), d_outer(current_call)
{
    push_trace_range(name.c_str());
    before_idling();
    current_call = d_meter ? this : nullptr;
    if (!d_meter)
        return;
    d_record.began = profile_clock::now();
    d_record.weight = d_meter->next_weight();
}

metered_call::metered_call(const std::string& name, stream& queue)
    : metered_call(name, queue, meter_of_job(name, queue))
{
}

metered_call::~metered_call()
{
    if (d_meter) {
        before_idling();
        note_memory();
        current_call = nullptr;
        d_meter->add(std::move(d_record));
    }
    current_call = d_outer;
    pop_trace_range();
}

void metered_call::before_work(stream& queue, activity kind, std::size_t bytes)
{
    metered_call* const call = current_call;
    if (call == nullptr)
        return;
    (kind == activity::upload ? call->d_record.uploaded : call->d_record.downloaded) +=
        bytes;
    call->note_memory();
    if (call->d_record.weight == 0)
        return;
    const auto open = std::find_if(call->d_open.begin(), call->d_open.end(),
                                   [&](const auto& own) { return own.queue == &queue; });
    if (open == call->d_open.end()) {
        call->d_open.push_back({ &queue, kind, queue.stamp() });
    } else if (open->kind != kind) {
        const auto now = queue.stamp();
        call->d_record.spans.push_back({ open->kind, open->from, now, {} });
        *open = { &queue, kind, now };
    }
}

void metered_call::before_pause(stream& queue) noexcept
{
    metered_call* const call = current_call;
    if (call == nullptr)
        return;
    const auto open = std::find_if(call->d_open.begin(), call->d_open.end(),
                                   [&](const auto& own) { return own.queue == &queue; });
    if (open == call->d_open.end())
        return;
    if (const auto now = stamp_or_null(queue))
        call->d_record.spans.push_back({ open->kind, open->from, now, {} });
    call->d_open.erase(open);
}

void metered_call::note_memory()
{
    for (const memory_kind kind : { memory_kind::device, memory_kind::pinned }) {
        int64_t& most = d_record.pooled_bytes[static_cast<int>(kind)];
        most = std::max<int64_t>(most, d_stream.pooled_bytes(kind));
    }
}

void metered_call::before_idling() noexcept
{
    while (current_call != nullptr && !current_call->d_open.empty())
        before_pause(*current_call->d_open.back().queue);
}

device_wait::device_wait(purpose reason) : d_call(current_call), d_reason(reason)
{
    if (d_call == nullptr)
        return;
    metered_call::before_idling();
    ++d_call->d_waits;
    d_began = profile_clock::now();
}

device_wait::~device_wait()
{
    if (d_call == nullptr || --d_call->d_waits > 0)
        return;
    const auto length = profile_clock::now() - d_began;
    d_call->d_record.waited += length;
    if (d_reason == purpose::setup)
        d_call->d_record.setup += length;
}

named_range::named_range(std::string name)
    : d_name(std::move(name)), d_began(profile_clock::now())
{
    push_trace_range(d_name.c_str());
    if (current_call != nullptr && current_call->d_record.weight > 0)
        d_from = stamp_or_null(current_call->d_stream);
}

named_range::~named_range()
{
    pop_trace_range();
    const double seconds = in_seconds(profile_clock::now() - d_began);
    if (current_call != nullptr) {
        current_call->d_meter->add_range(d_name, seconds);
        if (const auto now = d_from ? stamp_or_null(current_call->d_stream) : nullptr)
            current_call->d_record.spans.push_back(
                { activity::range, d_from, now, d_name });
    } else if (const auto meters = meter_set::current()) {
        meters->outside().add_range(d_name, seconds);
    }
}

} // namespace gr::gpudsp
