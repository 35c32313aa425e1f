// SPDX-License-Identifier: GPL-3.0-or-later
#include "limiter.h"

#include "limit.h"

#include <gnuradio/gpudsp/profile.h>

#include <algorithm>

limiter::limiter(float most, const std::string& device)
    : ring_block("limiter", { sizeof(sample) }, { sizeof(sample) }, device), d_most(most)
{
}

std::int64_t limiter::work(const batch& items)
{
    const gr::gpudsp::named_range range("limit");
    const auto* in = static_cast<const sample*>(items.inputs[0]);
    auto* out = static_cast<sample*>(items.outputs[0]);
    if (items.gpu >= 0) {
#ifdef WITH_CUDA
        limit_on_gpu(in, out, items.count, d_most, items.stream);
#else
        throw std::runtime_error(
            "the limiter was built without CUDA; use the device cpu");
#endif
    } else {
        std::transform(in, in + items.count, out,
                       [&](sample one) { return limited(one, d_most); });
    }
    return items.count;
}
