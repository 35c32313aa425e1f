// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "iq/sample_math.h"

namespace gr::gpudsp {

/// Reads a view as complex floats on the CPU. Samples outside the view read as zero.
/// cuda_reader has the same members.
struct host_reader {
    sample_view view;

    template <class Action>
    static void with(const sample_view& view, Action&& action)
    {
        action(host_reader{ view });
    }

    cfloat at(int64_t index) const;

    template <int Count>
    void read(int64_t first, cfloat (&out)[Count]) const
    {
        read_together(first, Count, out);
    }

    /// All lanes share the work.
    void read_together(int64_t first, int64_t count, cfloat* out) const;
};

} // namespace gr::gpudsp
