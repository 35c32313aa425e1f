// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/block_runtime.h"
#include "compute/cuda_device.h"

#include <gnuradio/gpudsp/errors.h>
#include <gnuradio/gpudsp/ring_block.h>

#include <fmt/format.h>

#include <climits>
#include <thread>
#include <utility>

namespace gr::gpudsp {
namespace {

block_layout layout_of(const std::vector<std::size_t>& inputs,
                       const std::vector<std::size_t>& outputs,
                       device& owner)
{
    if (inputs.empty() && outputs.empty())
        throw parameter_error("the block has no ports; give it an input or an output");
    for (const auto* side : { &inputs, &outputs })
        for (const std::size_t bytes : *side)
            if (bytes == 0 || bytes > largest_item_bytes)
                throw parameter_error(
                    fmt::format("a port's items have {} bytes; give 1 to {}", bytes,
                                largest_item_bytes));
    block_layout layout{ owner, inputs, {} };
    for (const std::size_t bytes : outputs)
        layout.outputs.push_back(bytes <= sizeof(cfloat) ? sample_output(owner, bytes)
                                                         : frame_output(owner, bytes));
    return layout;
}

} // namespace

struct ring_block::state {
    std::vector<std::size_t> output_bytes;
    std::deque<buffer<char>> unconnected; ///< takes the place of each output's ring
    std::uint64_t stream = 0;
    int64_t position = 0;
};

ring_block::ring_block(const std::string& name,
                       const std::vector<std::size_t>& input_bytes,
                       const std::vector<std::size_t>& output_bytes,
                       const std::string& device)
    : block(name, layout_of(input_bytes, output_bytes, choose_device(device))),
      d_state(std::make_unique<state>())
{
    d_state->output_bytes = output_bytes;
    while (d_state->unconnected.size() < output_bytes.size())
        d_state->unconnected.emplace_back(runtime().queue());
}

ring_block::~ring_block() = default;

block::progress ring_block::step()
{
    block_runtime& ports = runtime();
    stream& queue = ports.queue();
    if (std::exchange(d_state->stream, ports.streams_begun()) != d_state->stream)
        d_state->position = 0;

    if (history() > 1 || output_multiple() > 1)
        throw parameter_error(
            fmt::format("{} sets a history or an output multiple, which a ring_block "
                        "cannot have; keep the items in the block",
                        name()));

    batch items{ INT_MAX, d_state->position, {}, {}, queue.owner().gpu(), nullptr };
    for (int port = 0; ports.has_output(port); ++port)
        items.count = std::min(items.count, ports.output(port).room());
    for (int port = 0; port < ports.input_count(); ++port) {
        // Every port gets a look, since that is what gathers a stock writer's items.
        const auto input = ports.input(port).peek(std::max<int64_t>(items.count, 1));
        if (input.count == 0 && input.last)
            return progress::finished;
        items.count = std::min(items.count, input.count);
        items.inputs.push_back(input.data);
    }
    if (items.count == 0)
        return progress::waiting;
    for (int port = 0; port < static_cast<int>(d_state->output_bytes.size()); ++port)
        items.outputs.push_back(ports.has_output(port)
                                    ? ports.output(port).claim<char>(items.count)
                                    : d_state->unconnected[port].reserve(
                                          items.count * d_state->output_bytes[port]));

    int64_t count = 0;
    if (items.gpu >= 0) {
        with_native_stream(queue, [&](void* handle) {
            items.stream = handle;
            count = work(items);
        });
    } else {
        queue.synchronize();
        metered_call::before_work(queue);
        count = work(items);
    }
    if (count == done)
        return progress::finished;
    const int least = items.inputs.empty() ? 0 : 1;
    if (count < least || count > items.count)
        throw parameter_error(
            fmt::format("the work of {} returned {} for a batch of {}; return {} to {}. "
                        "A block that needs longer runs must keep the items itself",
                        name(), count, items.count, least, items.count));

    const auto tags =
        items.inputs.empty() ? std::vector<gr::tag_t>() : ports.input(0).peek_tags(count);
    for (int port = 0; ports.has_output(port); ++port)
        ports.output(port).produce(count, tags);
    for (int port = 0; port < ports.input_count(); ++port)
        ports.input(port).consume(count);
    d_state->position += count;
    if (count > 0)
        return progress::made;
    std::this_thread::sleep_for(std::chrono::microseconds(100));
    ports.ask_for_another_call();
    return progress::made;
}

} // namespace gr::gpudsp
