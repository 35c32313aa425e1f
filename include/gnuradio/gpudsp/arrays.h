// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/options.h>
#include <gnuradio/gpudsp/pulse.h>

#include <memory>

namespace gr::gpudsp {

/// Samples in host memory (`gpu` is negative) or in the memory of that CUDA device.
struct sample_array {
    const void* data;
    std::int64_t count;
    int gpu = -1;
};

/// PDWs in host memory.
struct pdw_array {
    std::shared_ptr<pdw> data;
    std::int64_t count;
};

using array_pdw_options = options_of<rate_options,
                                     tuning_options,
                                     format_options,
                                     detection_options,
                                     device_options>;

/// The CUDA stream (a cudaStream_t) of `gpu` that array functions wait for before they
/// read a device array. Order the work that fills the array before this stream.
GPUDSP_API void* array_entry_stream(int gpu);

/// The PDWs of a whole array, from the engines behind pulse_detector and pulse_fft.
/// With device "auto", a device array is processed where it lies.
GPUDSP_API pdw_array extract_pdws(const sample_array& samples,
                                  const array_pdw_options& settings);

} // namespace gr::gpudsp
