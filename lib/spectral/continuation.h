// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/item_view.h"
#include "spectral/framing.h"

namespace gr::gpudsp {

/// Half a frame of a signal's steady tones, carried on past one of its ends. Cut off
/// there they would make a transient.
///
/// Two frames at that end give each bin's turn from one to the other. One more such turn
/// gives a frame that straddles the end.
class continuation
{
public:
    enum class side { start, end };

    continuation(stream& queue, const frame_fft& fft, side where);

    /// The samples at that end which make() reads.
    int64_t reach() const { return d_fft.size + shift(); }

    /// Does nothing if there are fewer.
    void make(const channel_view& samples, int64_t channels);
    void forget() { d_made = false; }

    /// Each channel's samples in turn, or null.
    const float* samples() const { return d_made ? d_samples.data() : nullptr; }

private:
    int shift() const { return d_fft.size * 3 / 4; }

    stream& d_stream;
    frame_fft d_fft;
    side d_side;
    bool d_made = false;
    std::shared_ptr<const window_design> d_hann;
    buffer<float> d_frames{ d_stream };
    buffer<cfloat> d_measured{ d_stream };
    buffer<cfloat> d_predicted{ d_stream };
    buffer<float> d_samples{ d_stream };
};

struct prediction_job {
    const cfloat* pairs; ///< two spectra for each channel
    cfloat* predicted;
    int64_t channels;
    int bins;
    int outer; ///< which of the two is nearer the end
};

/// Takes the window off `count` floats of each channel's frame, from `first`.
struct unwindow_job {
    const float* frames;
    const float* window;
    float* samples;
    int64_t channels;
    int floats;
    int first;
    int count;
    float gain;
};

template <class Backend>
struct continuation_loops {
    static void predict(stream& queue, const prediction_job& job);
    static void unwindow(stream& queue, const unwindow_job& job);
};

} // namespace gr::gpudsp
