// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/history.h"
#include "spectral/continuation.h"
#include "spectral/framing.h"
#include "spectral/stage.h"

namespace gr::gpudsp {

/// The STFT: samples in, frames out. Its last call always gives a frame, if it is
/// centred.
class forward_stage final : public stage
{
public:
    forward_stage(stream& queue, const framing& frames, const level_options& level = {});

    void reset(int64_t channels) override;
    stage_pace pace() const override;
    int64_t output_count(int64_t count, bool last) const override;
    void
    push(const void* items, int64_t count, bool last, const stage_outputs& to) override;
    bool finished() const override { return d_finished; }

    /// Whether a last call with `count` samples would give all the frames that are left.
    bool would_finish(int64_t count) const;

    /// Samples so far.
    int64_t length() const { return d_history.end(); }

private:
    bool continues() const
    {
        return d_framing.centred && d_framing.padding == edge_mode::steady;
    }
    int64_t first_needed() const;
    void transform(int count, void* out);
    int64_t frames_ready(int64_t length, bool last) const;

    stream& d_stream;
    framing d_framing;
    stft_output d_output;
    float d_gain;
    history d_history;
    continuation d_before;
    continuation d_after;
    buffer<float> d_frames{ d_stream };
    buffer<cfloat> d_spectra{ d_stream };
    int64_t d_channels = 1;
    int64_t d_next_frame = 0;
    bool d_finished = false;
};

/// Windows `count` frames. They are numbered channel by channel, `per_channel` to each.
struct window_job {
    channel_view samples;
    const float* before; ///< half a frame past each end of each channel, or null
    const float* after;
    const float* window;
    float* frames;
    int64_t first_start; ///< the sample at which each channel's first frame starts
    int64_t hop;
    uint32_t per_channel;
    uint32_t first;
    int count;
    int floats;
    int parts;
    edge_mode padding;
};

struct level_job {
    const cfloat* spectra;
    float* levels;
    int count;
    int bins;
    int turn; ///< the bin that comes first
    float gain;
    stft_output output;
};

template <class Backend>
struct forward_loops {
    static void window(stream& queue, const window_job& job);
    static void levels(stream& queue, const level_job& job);
};

} // namespace gr::gpudsp
