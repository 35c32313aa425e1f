// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The analyser's inner loops, built for each instruction set and chosen at run time.
// Arrays have room up to the next multiple of 16 items.

#include "pulse/measure_math.h"

#include <complex>

namespace gr::gpudsp::simd {

/// pulse_span::clean() in place. Also clears the rest of the last vector.
level_sums clean_samples(cfloat* samples, int count, cfloat dc);

/// tone_sums::turning of what clean_samples() left, and the sample before it.
cfloat sum_turning(const cfloat* samples, int count);

spectrum_peak find_peak(const cfloat* spectrum, int size);

/// Two DFT values, each right but for its phase.
struct dft_pair {
    std::complex<double> turns[2]; ///< from one sample to the next
    std::complex<double> sums[2];
};

/// Adds what clean_samples() left. Only the last call may end within a vector.
void continue_dft(const cfloat* samples, int count, dft_pair& dft);

} // namespace gr::gpudsp::simd
