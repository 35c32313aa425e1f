// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/history.h"
#include "spectral/median.h"
#include "spectral/stage.h"

#include <gnuradio/gpudsp/options.h>

namespace gr::gpudsp {

/// The outputs of a mask_stage. The first three are also a separation_stage's.
struct mask_output {
    enum { harmonic, percussive, residual, time_median, frequency_median };
    static constexpr int parts = 3;
};

/// What may change from call to call.
struct mask_rule {
    mask_rule() = default;

    /// Checks the power and the margins.
    explicit mask_rule(const mask_options& settings);

    float power;
    float harmonic_margin;
    float percussive_margin;
};

struct mask_job;

/// Parts frames by the medians of their magnitudes along time and along frequency.
class mask_stage final : public stage
{
public:
    mask_stage(stream& queue, const frame_fft& frames, const mask_options& settings);

    void reset(int64_t channels) override;
    stage_pace pace() const override;
    int64_t output_count(int64_t count, bool last) const override;
    void
    push(const void* items, int64_t count, bool last, const stage_outputs& to) override;
    bool finished() const override { return d_finished; }

    void set_rule(const mask_rule& rule) { d_rule = rule; }

    /// Gives the masks themselves in place of the masked spectra.
    void give_masks() { d_gives_masks = true; }

    /// Names a stream's closing frame, before it is pushed; see framing::closes. It has
    /// no part in the other frames' medians, which so stay librosa's.
    void set_closing_frame(int64_t frame) { d_closing_frame = frame; }

private:
    int64_t round_frames() const;

    /// Those of `frames` that are not a closing frame.
    int64_t usual_frames(int64_t frames) const;

    /// Masks the frames from `first` to `end`, of a call that began with d_next_frame.
    void mask_frames(mask_job job, int64_t first, int64_t end, const stage_outputs& to);

    stream& d_stream;
    frame_fft d_frames;
    mask_rule d_rule;
    bool d_gives_masks = false;
    history d_history;
    median_filter d_along_time;
    median_filter d_along_frequency;
    int64_t d_channels = 1;
    int64_t d_next_frame = 0;
    std::optional<int64_t> d_closing_frame;
    bool d_finished = false;
};

/// `count` frames of each channel from `first`, in tiles of lane_count frames and bins.
struct mask_job {
    channel_view spectra;
    median_job along_time;      ///< a strip for each channel and column of tiles
    median_job along_frequency; ///< a strip for each channel and row of tiles
    cfloat* parts[mask_output::parts];
    float* medians[2];
    int64_t out_stride;
    int64_t first;
    int count;
    int channels;
    int bins;
    int frame_tiles;
    int bin_tiles;
    bool wraps;
    bool gives_masks;
    mask_rule rule;
};

template <class Backend>
struct mask_loops {
    static void spread_magnitudes(stream& queue, const mask_job& job);
    static void apply(stream& queue, const mask_job& job);
};

} // namespace gr::gpudsp
