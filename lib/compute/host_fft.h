// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/portable.h"

struct fftwf_plan_s;

namespace gr::gpudsp {

/// An in-place forward FFTW plan, shared by all threads for the life of the process.
class host_fft
{
public:
    static const host_fft& of_order(int order);

    /// `frames` is aligned as pooled memory is.
    void transform(cfloat* frames, int64_t count) const;

private:
    explicit host_fft(int order);

    int64_t d_size;
    fftwf_plan_s* d_plan;
};

} // namespace gr::gpudsp
