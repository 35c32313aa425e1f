// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/device.h"

struct fftwf_plan_s;

namespace gr::gpudsp {

/// An FFTW plan, shared by all threads for the life of the process.
class host_fft
{
public:
    /// Only complex frames can be transformed in place.
    static const host_fft& of(const frame_fft& kind, bool in_place);

    host_fft(const frame_fft& kind, bool in_place);

    /// In place, `from` is aligned as pooled memory is.
    void transform(void* from, void* to, int64_t count) const;

private:
    void execute(float* from, float* to) const;

    frame_fft d_kind;
    fftwf_plan_s* d_plan;
};

} // namespace gr::gpudsp
