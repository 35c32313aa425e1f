// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/float_math.h"
#include "spectral/continuation.h"

namespace gr::gpudsp {

struct prediction_step {
    prediction_job job;

    static GPUDSP_STEP cfloat times(cfloat a, cfloat b)
    {
        return { a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re };
    }

    static GPUDSP_STEP cfloat direction_of(cfloat x)
    {
        const float magnitude = magnitude_of(x);
        return magnitude < FLT_MIN ? cfloat{}
                                   : cfloat{ x.re / magnitude, x.im / magnitude };
    }

    GPUDSP_STEP void operator()(int64_t index) const
    {
        const cfloat* pair = job.pairs + index + index / job.bins * job.bins;
        const cfloat outer = pair[job.outer * job.bins];
        const cfloat inner = direction_of(pair[(1 - job.outer) * job.bins]);
        job.predicted[index] =
            times(outer, times(direction_of(outer), { inner.re, -inner.im }));
    }
};

struct unwindow_step {
    unwindow_job job;

    GPUDSP_STEP void operator()(int64_t index) const
    {
        const int64_t place = job.first + index % job.count;
        job.samples[index] = job.frames[index / job.count * job.floats + place] *
                             job.gain / job.window[place];
    }
};

template <class Backend>
void continuation_loops<Backend>::predict(stream& queue, const prediction_job& job)
{
    Backend::threads(queue, 0, job.channels * job.bins, prediction_step{ job });
}

template <class Backend>
void continuation_loops<Backend>::unwindow(stream& queue, const unwindow_job& job)
{
    Backend::threads(queue, 0, job.channels * job.count, unwindow_step{ job });
}

} // namespace gr::gpudsp
