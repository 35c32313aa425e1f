// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/discard.h"

#include "blocks/block_runtime.h"

#include <gnuradio/gpudsp/benchmark_blocks.h>

#include <climits>

namespace gr::gpudsp {
namespace {

class discard final : public block
{
public:
    discard(gpudsp::device& owner,
            const std::vector<std::size_t>& item_bytes,
            bool holds_place)
        : block(holds_place ? "placeholder" : "device_sink", { owner, item_bytes, {} }),
          d_ports(static_cast<int>(item_bytes.size())),
          d_holds_place(holds_place)
    {
    }

    bool holds_place() const { return d_holds_place; }

private:
    progress step() override
    {
        bool took = false;
        bool ended = true;
        for (int port = 0; port < d_ports; ++port) {
            const auto items = runtime().input(port).peek(INT_MAX);
            runtime().input(port).consume(items.count);
            took |= items.count > 0;
            ended &= items.last;
        }
        return took ? progress::made : ended ? progress::finished : progress::waiting;
    }

    int d_ports;
    bool d_holds_place;
};

} // namespace

std::shared_ptr<block> make_placeholder(device& owner,
                                        const std::vector<std::size_t>& item_bytes)
{
    return gnuradio::make_block_sptr<discard>(owner, item_bytes, true);
}

bool is_placeholder(const gr::block& reader)
{
    const auto* sink = dynamic_cast<const discard*>(&reader);
    return sink != nullptr && sink->holds_place();
}

std::shared_ptr<block> make_device_sink(std::size_t item_bytes, const std::string& device)
{
    return gnuradio::make_block_sptr<discard>(choose_device(device),
                                              std::vector{ item_bytes }, false);
}

} // namespace gr::gpudsp
