// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "spectral/window_design.h"

#include <gnuradio/gpudsp/options.h>

namespace gr::gpudsp {

/// How a signal is cut into frames. Frame f starts at sample f * hop - lead().
struct framing {
    /// Checks the settings.
    framing(const signal_options& signal,
            const frame_options& frame,
            const overlap_options& overlap,
            const padding_options& ends = {},
            std::optional<int64_t> window_length = {});

    int size;
    bool real;
    int64_t hop;
    std::shared_ptr<const window_design> window;
    edge_mode padding;
    bool centred = true;

    /// Whether a frame is added where the usual ones would lose a stream's last samples.
    bool closes = true;

    frame_fft fft(bool inverse = false) const { return { size, real, inverse }; }
    int bins() const { return fft().bins(); }
    int64_t lead() const { return centred ? size / 2 : 0; }

    /// Floats in a sample.
    int parts() const { return real ? 1 : 2; }
    std::size_t sample_bytes() const { return parts() * sizeof(float); }
    std::size_t spectrum_bytes() const { return bins() * sizeof(cfloat); }
    std::size_t frame_bytes(stft_output output) const
    {
        return output == stft_output::spectrum ? spectrum_bytes()
                                               : bins() * sizeof(float);
    }

    bool has_closing_frame(int64_t length) const;
    int64_t frames_in(int64_t length) const;

    void require_invertible() const;
};

/// Checks the settings.
frame_fft fft_of(const signal_options& signal, const frame_options& frame);

} // namespace gr::gpudsp
