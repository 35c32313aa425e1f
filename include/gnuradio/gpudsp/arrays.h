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
                                     device_options,
                                     floor_options,
                                     preset_options,
                                     clock_options,
                                     measurement_options>;

/// The CUDA stream (a cudaStream_t) of `gpu` that array functions wait for before they
/// read a device array. Order the work that fills the array before this stream.
GPUDSP_API void* array_entry_stream(int gpu);

/// Host memory that every GPU copies at its link's full rate. With no GPU it is ordinary.
GPUDSP_API std::shared_ptr<char> allocate_pinned(std::size_t bytes,
                                                 const std::string& device = "auto");

/// The PDWs of a whole array, from the engines behind pulse_detector and pulse_fft.
/// With device "auto", a device array is processed where it lies.
GPUDSP_API pdw_array extract_pdws(const sample_array& samples,
                                  const array_pdw_options& settings);

/// What librosa's functions take beyond the blocks' settings.
struct librosa_options {
    std::optional<std::int64_t> win_length;
    bool center = true;
    std::optional<std::int64_t> length;
    bool mask = false;

    static constexpr auto parameters()
    {
        using self = librosa_options;
        return std::tuple{
            parameter{ "win_length", &self::win_length, "samples",
                       "of the window, if it is shorter than a frame" },
            parameter{ "center", &self::center, "", "centre frame 0 on sample 0" },
            parameter{ "length", &self::length, "samples", "of the inverse's result", 0.0,
                       1e12 },
            parameter{ "mask", &self::mask, "",
                       "invert the masks, not the masked spectra" },
        };
    }
};

/// One pass of the engines behind stft, istft or separator over a whole array. Arrays
/// hold each channel in turn, as float or complex samples or as frames of complex bins.
class GPUDSP_API spectral_job
{
public:
    enum class task { stft, istft, separate };
    using options = options_of<signal_options,
                               frame_options,
                               overlap_options,
                               mask_options,
                               padding_options,
                               librosa_options,
                               device_options>;

    struct array_shape {
        std::int64_t channels;
        std::int64_t count; ///< samples or frames in each
        int gpu = -1;       ///< where the input and the outputs lie, as in sample_array
    };

    static std::unique_ptr<spectral_job>
    make(task work, const array_shape& input, const options& settings);
    virtual ~spectral_job() = default;

    /// Samples or frames in each channel of an output.
    virtual std::int64_t output_count() const = 0;

    /// Host memory that takes an output faster than any other, or null.
    virtual std::shared_ptr<char> fast_host_memory(std::size_t bytes) const = 0;

    /// Returns when the outputs are complete. Those of `separate` are the harmonic, the
    /// percussive and the residual part, with null for one that is not wanted.
    virtual void run(const void* input, const std::vector<void*>& outputs) = 0;
};

} // namespace gr::gpudsp
