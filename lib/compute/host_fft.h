// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/device.h"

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

/// stream::transform() by an FFTW plan, shared likewise.
class host_frame_fft
{
public:
    static const host_frame_fft& of(const frame_fft& kind);

    explicit host_frame_fft(const frame_fft& kind);

    void transform(void* from, void* to, int64_t count) const;

private:
    void execute(float* from, float* to) const;

    frame_fft d_kind;
    fftwf_plan_s* d_plan;
};

} // namespace gr::gpudsp
