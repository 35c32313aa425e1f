// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/memory.h"
#include "pulse/analyser_job.h"

#include <gnuradio/gpudsp/options.h>

namespace gr::gpudsp {

/// Turns the records of one stream, in order, into PDWs and spectra.
class analyser
{
public:
    struct outcome {
        int64_t measured;    ///< the leading records, whose samples were all in the view
        int64_t needed_from; ///< the rest need no sample before this
    };

    analyser(stream& queue,
             double sample_rate,
             double center,
             const measurement_options& measurement = {},
             const spectrum_options& spectrum = {});

    /// For the records that do not give their own.
    void tune(double sample_rate, double center)
    {
        d_sample_rate = sample_rate;
        d_center = center;
    }

    /// Queues the work. All pointers are device memory, and `spectra` may be null.
    outcome measure(const pulse_record* records,
                    int64_t count,
                    const sample_view& samples,
                    pdw* words,
                    float* spectra);

private:
    group_job group(const pulse_record* records,
                    int64_t count,
                    const sample_view& samples,
                    int least_order,
                    const pdw* words = nullptr);

    /// Calls `transform` with each batch of pulses that share an FFT size.
    template <class Transform>
    group_census
    for_each_batch(group_job job, const sample_view& samples, Transform&& transform);

    stream& d_stream;
    double d_sample_rate;
    double d_center;
    measurement_options d_measurement;
    cosine_window d_window;
    int d_spectrum_order;
    previous_pulse d_previous{ -1, 0, 0, 0, NAN };

    buffer<int> d_ranks{ d_stream };
    buffer<int> d_sorted{ d_stream };
    buffer<cfloat> d_frames{ d_stream };
    buffer<double> d_phases{ d_stream };
    readback<group_census> d_census{ d_stream };
};

/// Throws a parameter_error for a spectrum that the analyser cannot make.
void check_spectrum(const spectrum_options& spectrum);

} // namespace gr::gpudsp
