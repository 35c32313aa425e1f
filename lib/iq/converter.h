// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/device.h"
#include "iq/sample_math.h"

namespace gr::gpudsp {

/// Converts `count` samples in device memory to complex floats.
void convert_samples(
    stream& queue, sample_format format, const void* samples, int64_t count, cfloat* out);

template <class Backend>
struct converter_loops {
    static void convert(stream& queue, const sample_view& samples, cfloat* out);
};

} // namespace gr::gpudsp
