// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/history.h"

#include <algorithm>

namespace gr::gpudsp {
namespace {

constexpr int64_t alignment = 64;

} // namespace

history::history(stream& queue,
                 std::size_t item_bytes,
                 int64_t first_index,
                 int64_t usual_items)
    : d_stream(queue),
      d_item_bytes(static_cast<int64_t>(item_bytes)),
      d_stores{ buffer<char>(queue), buffer<char>(queue) },
      d_stored_from(first_index),
      d_begin(first_index),
      d_end(first_index)
{
    for (auto& store : d_stores)
        store.reserve(2 * usual_items * d_item_bytes);
}

void history::reset(int64_t channels)
{
    d_channels = channels;
    d_stored_from = d_begin = d_end = 0;
}

int64_t history::stride() const
{
    return d_stores[d_current].capacity() / d_channels / alignment * alignment;
}

channel_view history::extended_by(const void* items, int64_t count) const
{
    const char* kept =
        d_stores[d_current].data() + (d_begin - d_stored_from) * d_item_bytes;
    return { { kept, static_cast<const char*>(items), d_begin, d_end, d_end + count },
             stride(),
             count * d_item_bytes };
}

void history::keep(const item_view& view, int64_t first)
{
    first = std::clamp(first, view.begin, view.end);
    const auto store = [&](int64_t from, int64_t to, int64_t source_stride) {
        if (from < to)
            d_stream.copy_rows(d_stores[d_current].data() +
                                   (from - d_stored_from) * d_item_bytes,
                               stride(), view.address(from, d_item_bytes), source_stride,
                               (to - from) * d_item_bytes, d_channels);
    };
    if (const int64_t full = stride(); (view.end - d_stored_from) * d_item_bytes > full) {
        d_current = 1 - d_current;
        d_stores[d_current].reserve(
            d_channels * round_up(2 * (view.end - first) * d_item_bytes, alignment));
        d_stored_from = first;
        store(first, view.split, full);
    }
    store(std::max(first, view.split), view.end, (view.end - view.split) * d_item_bytes);
    d_begin = first;
    d_end = view.end;
}

} // namespace gr::gpudsp
