// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/memory.h"

#include <algorithm>

namespace gr::gpudsp {

link_speed measure_link(const std::string& device)
{
    constexpr int64_t bytes = 64 << 20;
    constexpr int copies = 5;
    const auto queue = choose_device(device).make_stream();
    buffer<char> near(*queue, memory_kind::pinned);
    buffer<char> far(*queue);
    std::fill_n(near.reserve(bytes), bytes, 0);
    far.reserve(bytes);
    const auto fastest = [&](char* to, const char* from) {
        double least = INFINITY;
        for (int copy = 0; copy < copies; ++copy) {
            const auto began = queue->stamp();
            queue->copy(to, from, bytes);
            const auto ended = queue->stamp();
            ended->wait();
            least = std::min(least, ended->seconds_since(*began));
        }
        return bytes / least;
    };
    return { fastest(far.data(), near.data()), fastest(near.data(), far.data()) };
}

} // namespace gr::gpudsp
