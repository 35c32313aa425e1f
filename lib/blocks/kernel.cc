// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/block_runtime.h"
#include "blocks/commands.h"
#include "kernel/runner.h"

#include <gnuradio/gpudsp/kernel.h>

namespace gr::gpudsp {
namespace {

class kernel_impl final : public kernel
{
public:
    kernel_impl(std::unique_ptr<kernels::recipe> recipe, const std::string& device)
        : kernel("kernel",
                 item_sizes(recipe->ports().inputs),
                 item_sizes(recipe->ports().outputs),
                 device),
          d_recipe(std::move(recipe)),
          d_program(load_program(runtime().queue().owner(), *d_recipe)),
          d_values(d_recipe->ports().defaults)
    {
        const pmt::pmt_t port = pmt::intern("cmd");
        message_port_register_in(port);
        set_msg_handler(port, [this](const pmt::pmt_t& message) { obey(message); });
    }

    void set(const setting_texts& values) override
    {
        const std::lock_guard lock(d_mutex);
        d_values = d_recipe->ports().changed(d_values, values);
    }

private:
    /// A bad command is no reason to end a stream.
    void obey(const pmt::pmt_t& message)
    {
        try {
            set(read_command(message));
        } catch (const parameter_error& cause) {
            d_logger->error("a command is ignored: {:s}", cause.what());
        }
    }

    void begin_stream() override
    {
        d_runner.emplace(runtime().queue(), *d_recipe, *d_program);
    }

    std::int64_t work(const batch& items) override
    {
        d_runner->push(items.inputs, items.outputs, items.count, values());
        return items.count;
    }

    void suspend() override
    {
        runtime().queue().synchronize();
        d_runner->check();
    }

    kernels::words values() const
    {
        const std::lock_guard lock(d_mutex);
        return d_values;
    }

    std::unique_ptr<kernels::recipe> d_recipe;
    std::unique_ptr<kernels::program> d_program;
    std::optional<kernels::runner> d_runner;
    mutable std::mutex d_mutex;
    kernels::words d_values;
};

} // namespace

kernel::sptr kernel::make(const options& settings)
{
    return gnuradio::make_block_sptr<kernel_impl>(
        std::make_unique<kernels::recipe>(settings), settings.device);
}

} // namespace gr::gpudsp
