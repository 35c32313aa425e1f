// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/metered_call.h"
#include "kernel/runner.h"
#include "whole/array_drain.h"
#include "whole/array_feed.h"

#include <gnuradio/gpudsp/array_kernel.h>

namespace gr::gpudsp {
namespace {

class array_kernel_impl final : public array_kernel
{
public:
    explicit array_kernel_impl(const kernel_options& settings)
        : d_recipe(settings),
          d_device_name(settings.device),
          d_device(choose_device(settings.device))
    {
        program_for(d_device);
    }

    std::vector<port> inputs() const override
    {
        return described(d_recipe.ports().inputs);
    }
    std::vector<port> outputs() const override
    {
        return described(d_recipe.ports().outputs);
    }

    std::shared_ptr<char> fast_host_memory(std::size_t bytes) const override
    {
        return pinned_result(d_device, bytes);
    }

    void run(const std::vector<const void*>& inputs,
             const std::vector<void*>& outputs,
             int64_t count,
             int gpu,
             const setting_texts& changes) override
    {
        const kernels::signature& ports = d_recipe.ports();
        const kernels::words values = ports.changed(ports.defaults, changes);
        if (inputs.size() != ports.inputs.size() ||
            outputs.size() != ports.outputs.size())
            throw parameter_error("give one array for each of the kernel's ports");
        if (count == 0)
            return;
        const std::lock_guard lock(d_mutex);
        const array_stream queue(d_device_name, gpu);
        metered_call call("arrays.kernel", *queue);
        call.set_batch(count);

        kernels::runner engine(*queue, d_recipe, program_for((*queue).owner()));
        std::deque<array_feed> feeds;
        std::deque<array_drain> drains;
        for (std::size_t index = 0; index < inputs.size(); ++index)
            feeds.emplace_back(*queue, sample_array{ inputs[index], count, gpu },
                               ports.inputs[index].item_bytes(),
                               batch_items((*queue).owner(), gpu));
        for (void* output : outputs)
            drains.emplace_back(*queue, output, gpu);
        std::vector<const void*> from(inputs.size());
        std::vector<void*> to(outputs.size());
        for (array_feed::batch items{}; !items.last;) {
            for (std::size_t index = 0; index < from.size(); ++index)
                from[index] = (items = feeds[index].next()).data;
            for (std::size_t index = 0; index < to.size(); ++index)
                to[index] =
                    drains[index].claim(items.count * ports.outputs[index].item_bytes());
            engine.push(from, to, items.count, values);
            for (array_drain& drain : drains)
                drain.commit();
        }
        for (array_drain& drain : drains)
            drain.finish();
        engine.check();
    }

private:
    static std::vector<port> described(const std::vector<kernels::port>& ports)
    {
        std::vector<port> all;
        all.reserve(ports.size());
        for (const kernels::port& own : ports)
            all.push_back({ own.name, std::string(own.type->numpy), own.length });
        return all;
    }

    /// Across a link, short batches let the upload, the work and the download overlap.
    int64_t batch_items(const device& owner, int gpu) const
    {
        constexpr int64_t link_bytes = 8 << 20;
        int64_t widest = 1;
        for (const auto* side : { &d_recipe.ports().inputs, &d_recipe.ports().outputs })
            for (const kernels::port& own : *side)
                widest = std::max(widest, own.item_bytes());
        return lies_on(owner, gpu) ? d_recipe.largest_batch() : link_bytes / widest;
    }

    kernels::program& program_for(const device& owner)
    {
        auto& found = d_programs[&owner];
        if (!found)
            found = load_program(owner, d_recipe);
        return *found;
    }

    kernels::recipe d_recipe;
    std::string d_device_name;
    device& d_device;
    std::mutex d_mutex;
    std::map<const device*, std::unique_ptr<kernels::program>> d_programs;
};

} // namespace

std::unique_ptr<array_kernel> array_kernel::make(const kernel_options& settings)
{
    return std::make_unique<array_kernel_impl>(settings);
}

} // namespace gr::gpudsp
