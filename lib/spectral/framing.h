// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/device.h"

#include <gnuradio/gpudsp/options.h>

namespace gr::gpudsp {

/// How a signal is cut into frames. Frame f starts at sample f * hop - lead().
struct framing {
    /// Checks the settings. A shorter window is centred among zeros.
    framing(const signal_options& signal,
            const frame_options& frame,
            const overlap_options& overlap,
            std::optional<int64_t> window_length = {});

    int size;
    bool real;
    int64_t hop;
    std::vector<float> window;
    bool centred = true;
    edge_mode padding = edge_mode::constant;

    /// Whether a frame is added where the usual ones would lose a stream's last samples.
    bool closes = true;

    frame_fft fft(bool inverse = false) const { return { size, real, inverse }; }
    int bins() const { return fft().bins(); }
    int64_t lead() const { return centred ? size / 2 : 0; }

    /// Floats in a sample.
    int parts() const { return real ? 1 : 2; }
    std::size_t sample_bytes() const { return parts() * sizeof(float); }
    std::size_t spectrum_bytes() const { return bins() * sizeof(cfloat); }

    int64_t frames_in(int64_t length) const;

    /// The squared window summed over all frames, at each place in a hop.
    std::vector<double> coverage() const;

    void require_invertible() const;

    /// One value for each tap, as one for each float of a frame.
    std::vector<float> for_each_part(const std::vector<float>& taps) const;

private:
    int64_t longest_sound_tail() const;

    int64_t d_longest_tail; ///< samples from the last frame's centre on that it can give back
};

/// Throws unless a frame's length is even.
void require_even(const frame_options& frame);

} // namespace gr::gpudsp
