// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/block_runtime.h"

#include <gnuradio/gpudsp/benchmark_blocks.h>

namespace gr::gpudsp {
namespace {

class device_source final : public block
{
public:
    device_source(gpudsp::device& owner, std::size_t item_bytes, int64_t count)
        : block("device_source", { owner, {}, { sample_output(owner, item_bytes) } }),
          d_ring_items(sample_output(owner, item_bytes).ring_items),
          d_count(count)
    {
    }

private:
    void begin_stream() override { d_sent = 0; }

    progress step() override
    {
        output_port& out = runtime().output(0);
        const int64_t count = std::min(out.room(), d_count - d_sent);
        char* const items = out.claim<char>(count);
        if (d_sent < d_ring_items)
            runtime().queue().zero(items, count * out.item_bytes());
        out.produce(count);
        d_sent += count;
        return d_sent < d_count || count > 0 ? progress::made : progress::finished;
    }

    int64_t d_ring_items;
    int64_t d_count;
    int64_t d_sent = 0;
};

} // namespace

std::shared_ptr<block>
make_device_source(std::size_t item_bytes, int64_t count, const std::string& device)
{
    return gnuradio::make_block_sptr<device_source>(choose_device(device), item_bytes,
                                                    count);
}

} // namespace gr::gpudsp
