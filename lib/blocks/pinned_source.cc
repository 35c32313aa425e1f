// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/block_runtime.h"

#include <gnuradio/gpudsp/benchmark_blocks.h>

#include <algorithm>

namespace gr::gpudsp {
namespace {

class pinned_source final : public block
{
public:
    pinned_source(gpudsp::device& owner,
                  const void* items,
                  int64_t length,
                  int64_t item_bytes,
                  int64_t count)
        : block("pinned_source", { owner, {}, { sample_output(owner, item_bytes) } }),
          d_items(runtime().queue(), memory_kind::pinned),
          d_length(length),
          d_item_bytes(item_bytes),
          d_count(length > 0 ? count : 0)
    {
        std::copy_n(static_cast<const char*>(items), length * item_bytes,
                    d_items.reserve(length * item_bytes));
    }

private:
    void begin_stream() override { d_sent = 0; }

    progress step() override
    {
        if (d_sent >= d_count)
            return progress::finished;
        output_port& out = runtime().output(0);
        const int64_t first = d_sent % d_length;
        const int64_t count =
            std::min({ out.room(), d_length - first, d_count - d_sent });
        runtime().queue().upload(out.claim<char>(count),
                                 d_items.data() + first * d_item_bytes,
                                 count * d_item_bytes);
        out.produce(count);
        d_sent += count;
        return progress::made;
    }

    buffer<char> d_items;
    int64_t d_length;
    int64_t d_item_bytes;
    int64_t d_count;
    int64_t d_sent = 0;
};

} // namespace

std::shared_ptr<block> make_pinned_source(const void* items,
                                          int64_t length,
                                          std::size_t item_bytes,
                                          int64_t count,
                                          const std::string& device)
{
    return gnuradio::make_block_sptr<pinned_source>(choose_device(device), items, length,
                                                    item_bytes, count);
}

} // namespace gr::gpudsp
