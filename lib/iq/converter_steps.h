// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "iq/converter.h"

namespace gr::gpudsp {

template <class Reader>
struct convert_step {
    static constexpr int64_t span = 1024;

    Reader reader;
    cfloat* out;

    GPUDSP_STEP void operator()(int64_t index) const
    {
        const int64_t first = index * span;
        reader.read_together(first, lesser(+span, reader.view.end - first), out + first);
    }
};

template <class Backend>
void converter_loops<Backend>::convert(stream& queue,
                                       const sample_view& samples,
                                       cfloat* out)
{
    Backend::with(samples, [&](auto reader) {
        using step = convert_step<decltype(reader)>;
        Backend::teams(queue, 0, ceil_div(samples.end, step::span), step{ reader, out });
    });
}

} // namespace gr::gpudsp
