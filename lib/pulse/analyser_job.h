// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What the analyser's steps read and write.

#include "compute/device.h"
#include "iq/sample_math.h"

#include <gnuradio/gpudsp/pulse.h>

namespace gr::gpudsp {

/// FFT sizes run up to 2^(order_count - 1), which is longest_pulse.
constexpr int order_count = 23;

/// What a pulse's times need of the one before.
struct previous_pulse {
    int64_t start_sample; ///< negative where there is none
    int64_t end_sample;
    uint32_t gaps;
    uint32_t retunes;
    float toa_offset; ///< in samples; only from a census

    static GPUDSP_HD previous_pulse of(const pulse_record& record, float toa_offset = NAN)
    {
        return { record.start_sample, record.start_sample + record.width, record.gaps,
                 record.retunes, toa_offset };
    }
};

/// The leading records whose samples have all arrived, and how many of them need each
/// FFT size.
struct group_census {
    int counts[order_count];
    int malformed;
    int64_t arrived;
    int64_t needed_from; ///< later records need no sample before this
    previous_pulse last; ///< the last counted record
};

struct group_job {
    const pulse_record* records;
    int64_t count;
    int64_t samples_begin;
    int64_t samples_end;
    int least_order;
    const pdw* words; ///< if given, a pulse that has its band needs no FFT
    group_census* census;
    int* ranks;  ///< each record's place within its group
    int* sorted; ///< record numbers, group after group
};

/// Pulses of one FFT size that are transformed together.
struct pulse_batch {
    const pulse_record* records;
    const int* members;
    int64_t count;
    int order;
    cfloat* frames;
    sample_view samples;
};

struct measure_job {
    pulse_batch batch;
    double sample_rate; ///< these two hold where a record has none
    double center;
    float reference_level;   ///< NaN for none
    previous_pulse previous; ///< before records[0]
    pdw* words;
};

struct intrapulse_job {
    pulse_batch batch;
    double* phases; ///< working memory, as many as the frames have points
    pdw* words;
};

/// The coefficients of 1, -cos x, cos 2x, -cos 3x and cos 4x.
struct cosine_window {
    static constexpr int terms = 5;
    float weights[terms];
};

struct spectrum_job {
    pulse_batch batch;
    cosine_window window;
    int order; ///< of the spectra, at most the batch's
    float* spectra;
};

template <class Backend>
struct analyser_loops {
    static void count_groups(stream& queue, const group_job& job);
    static void sort_groups(stream& queue, const group_job& job);

    /// For all of the group's records, without the batch's members or frames.
    static void
    begin_words(stream& queue, const measure_job& job, const group_job& group);

    static void measure(stream& queue, const measure_job& job);
    static void look_inside(stream& queue, const intrapulse_job& job);
    static void make_spectra(stream& queue, const spectrum_job& job);
};

} // namespace gr::gpudsp
