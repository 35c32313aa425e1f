// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/block_runtime.h"

#include <gnuradio/io_signature.h>

#include <algorithm>

namespace gr::gpudsp {
namespace {

gr::io_signature::sptr input_signature_of(const block_layout& layout)
{
    const auto ports = static_cast<int>(layout.inputs.size());
    if (ports == 0)
        return gr::io_signature::make(0, 0, 0);
    return gr::io_signature::makev(
        ports, ports, std::vector<int>(layout.inputs.begin(), layout.inputs.end()));
}

gr::io_signature::sptr output_signature_of(const block_layout& layout)
{
    if (layout.outputs.empty())
        return gr::io_signature::make(0, 0, 0);
    std::vector<int> sizes;
    sizes.reserve(layout.outputs.size());
    for (const auto& output : layout.outputs)
        sizes.push_back(static_cast<int>(output.item_bytes));
    return gr::io_signature::makev(
        1, static_cast<int>(sizes.size()), sizes,
        gr::gr_vector_buffer_type(sizes.size(), block_runtime::ring_type()));
}

} // namespace

block::block(const std::string& name, const block_layout& layout)
    : gr::block(name, input_signature_of(layout), output_signature_of(layout)),
      d_runtime(std::make_unique<block_runtime>(*this, layout, d_logger))
{
    set_tag_propagation_policy(TPP_DONT); // the ports carry tags
}

block::~block() = default;

std::exception_ptr block::error() { return d_runtime->errors().collect(); }
std::string block::device() const { return d_runtime->queue().owner().name(); }
transfer_counts block::transfers() const { return d_runtime->queue().transfers(); }

// An exception that reached the scheduler would hang the flowgraph or end the process.
template <class Action>
void block::keeping_errors(Action&& action)
{
    try {
        action();
    } catch (const std::exception&) {
        d_runtime->errors().keep(std::current_exception());
    }
}

bool block::check_topology(int, int)
{
    d_runtime->prepare();
    return true;
}

bool block::start()
{
    d_running = true;
    const bool is_new = d_runtime->is_new_stream();
    if (is_new)
        d_runtime->errors().reset(alias());
    keeping_errors([&] {
        d_runtime->connect();
        if (is_new)
            begin_stream();
        meet_neighbours();
    });
    return true;
}

bool block::stop()
{
    if (!d_runtime->errors().happened())
        keeping_errors([&] { suspend(); });
    if (d_runtime->errors().happened())
        keeping_errors([&] { salvage(); });
    keeping_errors([&] { d_runtime->queue().synchronize(); });
    d_runtime->leave_profile();
    d_running = false;
    return true;
}

// Asking for nothing keeps the scheduler from ending a block that still holds samples.
void block::forecast(int, gr_vector_int& required)
{
    std::fill(required.begin(), required.end(), 0);
}

// The ports know more than the arguments do: these hold host pointers, and one count for
// all outputs.
int block::general_work(int,
                        gr_vector_int&,
                        gr_vector_const_void_star&,
                        gr_vector_void_star&)
{
    // An interruption in here would skip the scheduler's release of the buffers, and a
    // stock writer would then hang after unlock().
    const boost::this_thread::disable_interruption until_return;
    progress result = progress::finished;
    if (!d_runtime->errors().happened() && !d_runtime->any_output_closed())
        keeping_errors([&] { result = d_runtime->metered([&] { return step(); }); });
    if (result == progress::waiting)
        d_runtime->wait_for_change();
    return result == progress::finished ? WORK_DONE : WORK_CALLED_PRODUCE;
}

} // namespace gr::gpudsp
