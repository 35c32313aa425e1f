// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/block_runtime.h"
#include "blocks/discard.h"
#include "blocks/mask_control.h"

#include <gnuradio/gpudsp/masking_block.h>
#include <gnuradio/io_signature.h>

namespace gr::gpudsp {
namespace {

gr::io_signature::sptr every_port_of(const gr::io_signature& signature)
{
    return gr::io_signature::makev(signature.max_streams(), signature.max_streams(),
                                   signature.sizeof_stream_items());
}

} // namespace

masking_block::masking_block(const std::string& name,
                             const std::shared_ptr<block>& worker,
                             std::shared_ptr<mask_control> control)
    : gr::hier_block2(
          name, worker->input_signature(), every_port_of(*worker->output_signature())),
      d_worker(worker),
      d_control(std::move(control))
{
    const auto& sizes = worker->output_signature()->sizeof_stream_items();
    const auto placeholder = make_placeholder(worker->runtime().queue().owner(),
                                              { sizes.begin(), sizes.end() });
    connect(self(), 0, worker, 0);
    for (int port = 0; port < static_cast<int>(sizes.size()); ++port) {
        connect(worker, port, placeholder, port);
        connect(worker, port, self(), port);
    }
}

void masking_block::set_power(double power)
{
    d_control->set(&mask_options::power, power);
}
void masking_block::set_margin(per_part<double> margin)
{
    d_control->set(&mask_options::margin, margin);
}
std::exception_ptr masking_block::error() { return d_worker->error(); }
std::string masking_block::device() const { return d_worker->device(); }
transfer_counts masking_block::transfers() const { return d_worker->transfers(); }

} // namespace gr::gpudsp
