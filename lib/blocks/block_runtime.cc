// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/block_runtime.h"

#include "blocks/discard.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_double_mapped.h>
#include <gnuradio/buffer_reader.h>

#include <algorithm>
#include <utility>

namespace gr::gpudsp {
namespace {

struct ring_factory {
    static gr::buffer_sptr make_buffer(int least_items,
                                       std::size_t,
                                       uint64_t,
                                       uint32_t,
                                       const gr::block_sptr& writer,
                                       const gr::block_sptr&)
    {
        return dynamic_cast<block&>(*writer).runtime().make_ring(least_items);
    }
};

/// Tells the input buffers that a block at work holds no pointer into them. Otherwise a
/// stock writer whose call produced nothing would wait for the block; see on_lock().
class idle_inputs
{
public:
    explicit idle_inputs(gr::block_detail& detail) : d_detail(detail)
    {
        for (int port = 0; port < detail.ninputs(); ++port)
            detail.input(port)->buffer()->decrement_active();
    }

    // NOLINTNEXTLINE(bugprone-exception-escape): input() throws only past ninputs()
    ~idle_inputs()
    {
        for (int port = 0; port < d_detail.ninputs(); ++port)
            d_detail.input(port)->buffer()->increment_active();
    }

private:
    gr::block_detail& d_detail;
};

} // namespace

output_layout sample_output(const device& owner, std::size_t item_bytes)
{
    return { item_bytes, owner.gpu() >= 0 ? 1 << 23 : 1 << 18 };
}

output_layout pulse_output(const device& owner, std::size_t item_bytes)
{
    const int64_t most_bytes = owner.gpu() >= 0 ? 32 << 20 : 4 << 20;
    return { item_bytes, std::min<int64_t>(1 << 15, most_bytes / item_bytes) };
}

output_layout frame_output(const device& owner, std::size_t item_bytes)
{
    // A power of two, so that half a ring is whole batches of FFTs.
    const int64_t least_bytes = owner.gpu() >= 0 ? 96 << 20 : 6 << 20;
    const int order = ceil_log2(least_bytes / static_cast<int64_t>(item_bytes));
    return { item_bytes, int64_t{ 1 } << std::max(order, 6) };
}

block_runtime::block_runtime(block& owner, const block_layout& layout, gr::logger_ptr log)
    : d_owner(owner),
      d_layouts(layout.outputs),
      d_failure(std::make_shared<failure>(std::move(log))),
      d_stream(layout.owner.make_stream())
{
}

gr::buffer_type block_runtime::ring_type()
{
    // Buffer types compare by the name of the first class.
    static const gr::buftype<gr::buffer_double_mapped, ring_factory> type;
    return type;
}

gr::buffer_sptr block_runtime::make_ring(int least_items)
{
    const int port = d_rings_made++;
    const output_layout& layout = d_layouts.at(port);
    const int64_t limit = d_owner.max_output_buffer(port);
    const int64_t wanted =
        limit > 0 ? std::min(layout.ring_items, limit) : layout.ring_items;
    const int64_t least = std::max(least_items, 2);
    // Left unset, GNU Radio would hold each call to the size of a stock buffer.
    if (!d_owner.is_set_max_noutput_items())
        d_owner.set_max_noutput_items(1 << 30);
    auto ring = std::make_shared<device_ring>(
        d_stream->owner(), std::max(wanted, least), layout.item_bytes,
        std::static_pointer_cast<gr::block>(d_owner.shared_from_this()), d_failure);
    if (limit > 0)
        ring->shrink_to(std::max(limit, least));
    return ring;
}

void block_runtime::prepare()
{
    d_rings_made = 0;
    if (const auto detail = d_owner.detail())
        for (int port = 0; port < detail->noutputs(); ++port)
            if (auto* ring = dynamic_cast<device_ring*>(detail->output(port).get()))
                ring->remember_readers();
}

bool block_runtime::is_new_stream() const
{
    return d_connected.lock() != d_owner.detail();
}

void block_runtime::connect()
{
    device_ring::adopt_this_thread();
    const auto detail = d_owner.detail();
    d_alias = d_owner.alias();
    if (is_new_stream()) {
        ++d_streams_begun;
        d_inputs.clear();
        for (int port = 0; port < detail->ninputs(); ++port)
            d_inputs.emplace_back(d_owner, port, *d_stream);
    }
    d_connected = detail;
    d_outputs.clear();
    for (int port = 0; port < detail->noutputs(); ++port)
        d_outputs.emplace_back(d_owner, port, *d_stream);
    for (auto& input : d_inputs)
        input.connect();
}

std::shared_ptr<meter> block_runtime::current_meter()
{
    const auto profile = std::static_pointer_cast<flowgraph_watch>(meter_set::current());
    if (!profile || is_placeholder(d_owner))
        return nullptr;
    if (profile != d_profile.lock()) {
        d_profile = profile;
        d_meter = profile->meter_of(d_alias, d_stream->owner().name());
        profile->join(d_owner);
    }
    return d_meter.lock();
}

void block_runtime::leave_profile()
{
    if (const auto own = std::exchange(d_meter, {}).lock())
        own->note_end();
    if (const auto profile = std::exchange(d_profile, {}).lock())
        profile->leave(d_owner);
}

int64_t block_runtime::items_so_far() const
{
    return d_inputs.empty() ? d_outputs.front().produced() : d_inputs.front().consumed();
}

block::progress block_runtime::metered(const std::function<block::progress()>& step)
{
    metered_call call(d_alias, *d_stream, current_meter());
    const int64_t before = items_so_far();
    const block::progress result = step();
    call.set_batch(items_so_far() - before);
    return result;
}

bool block_runtime::any_output_closed() const
{
    return std::any_of(d_outputs.begin(), d_outputs.end(),
                       [](const auto& output) { return output.is_closed(); });
}

void block_runtime::wait_for_change()
{
    // Neither stop() nor a reader that finishes signals the input side, so look often.
    const auto now = staging::clock::now();
    auto until = now + std::chrono::milliseconds(20);
    for (const auto& input : d_inputs)
        until = std::min(until, input.deadline().value_or(until));
    const auto wait = std::chrono::ceil<std::chrono::microseconds>(until - now);

    const auto detail = d_owner.detail();
    const idle_inputs idle(*detail);
    gr::thread::scoped_lock lock(detail->d_tpb.mutex);
    if (!detail->d_tpb.input_changed && wait.count() > 0)
        detail->d_tpb.input_cond.timed_wait(
            lock, boost::posix_time::microseconds(wait.count()));
    d_waited += staging::clock::now() - now;
}

} // namespace gr::gpudsp
