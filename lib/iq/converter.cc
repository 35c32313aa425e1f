// SPDX-License-Identifier: GPL-3.0-or-later
#include "iq/converter.h"

#include "compute/backend.h"

namespace gr::gpudsp {

float sample_step(sample_format format)
{
    return format == sample_format::cf32 ? 0 : with_codec(format, [](auto codec) {
        return codec.to_float(1) - codec.to_float(0);
    });
}

void convert_samples(
    stream& queue, sample_format format, const void* samples, int64_t count, cfloat* out)
{
    const sample_view view{ { nullptr, static_cast<const char*>(samples), 0, 0, count },
                            format };
    with_loops<converter_loops>(queue,
                                [&](auto loops) { loops.convert(queue, view, out); });
}

} // namespace gr::gpudsp
