// SPDX-License-Identifier: GPL-3.0-or-later
#include "iq/sample_history.h"

#include <algorithm>

namespace gr::gpudsp {

sample_history::sample_history(stream& queue,
                               sample_format format,
                               int64_t first_index,
                               int64_t usual_samples)
    : d_stream(queue),
      d_format(format),
      d_item_bytes(static_cast<int64_t>(sample_bytes(format))),
      d_stores{ buffer<char>(queue), buffer<char>(queue) },
      d_stored_from(first_index),
      d_begin(first_index),
      d_end(first_index)
{
    for (auto& store : d_stores)
        store.reserve(2 * usual_samples * d_item_bytes);
}

sample_view sample_history::extended_by(const void* samples, int64_t count) const
{
    const char* kept =
        d_stores[d_current].data() + (d_begin - d_stored_from) * d_item_bytes;
    return { d_format, kept,  static_cast<const char*>(samples),
             d_begin,  d_end, d_end + count };
}

void sample_history::keep(const sample_view& view, int64_t first)
{
    first = std::clamp(first, view.begin, view.end);
    const auto store = [&](int64_t from, int64_t to) {
        if (from < to)
            d_stream.copy(d_stores[d_current].data() +
                              (from - d_stored_from) * d_item_bytes,
                          view.address(from, d_item_bytes), (to - from) * d_item_bytes);
    };
    if ((view.end - d_stored_from) * d_item_bytes > d_stores[d_current].capacity()) {
        d_current = 1 - d_current;
        d_stores[d_current].reserve(2 * (view.end - first) * d_item_bytes);
        d_stored_from = first;
        store(first, view.split);
    }
    store(std::max(first, view.split), view.end);
    d_begin = first;
    d_end = view.end;
}

} // namespace gr::gpudsp
