// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/memory.h"
#include "spectral/framing.h"
#include "spectral/stage.h"

#include <deque>

namespace gr::gpudsp {

/// The inverse STFT: frames in, samples out.
class inverse_stage final : public stage
{
public:
    inverse_stage(stream& queue, const framing& frames);

    void reset(int64_t channels) override;
    stage_pace pace() const override;
    int64_t output_count(int64_t count, bool last) const override;
    void
    push(const void* items, int64_t count, bool last, const stage_outputs& to) override;
    bool finished() const override { return d_finished; }

    /// Where the stream ends; without it, at the last frame's centre. Outlasts reset().
    void set_length(std::optional<int64_t> samples) { d_length = samples; }

    /// The frames that push_spent() needs room for in each input.
    int64_t room_for(int64_t count) const;

    /// Inverts each input that has an output, and may spoil it. One that was left out of
    /// the call before fades in over a frame.
    void push_spent(const stage_outputs& inputs,
                    int64_t count,
                    bool last,
                    const stage_outputs& to);

    /// output_count() for a stream that is known to end at `length`.
    int64_t output_count(int64_t count, bool last, std::optional<int64_t> length) const;

private:
    /// Sums that later frames still add to.
    struct open_sums {
        explicit open_sums(stream& queue)
            : stores{ buffer<double>(queue), buffer<double>(queue) }
        {
        }

        buffer<double> stores[2];
        int current = 0;
        bool valid = false;
    };

    void invert(const stage_outputs& inputs,
                bool spendable,
                int64_t count,
                bool last,
                const stage_outputs& to);
    const float*
    transform(cfloat* spectra, bool spendable, int64_t stride, int64_t count);

    stream& d_stream;
    framing d_framing;
    buffer<cfloat> d_spectra{ d_stream };
    buffer<float> d_frames{ d_stream };
    std::deque<open_sums> d_sums;
    int64_t d_channels = 1;
    int64_t d_next_frame = 0;
    int64_t d_next_sample = 0;
    std::optional<int64_t> d_length;
    bool d_finished = false;
};

/// Copies `count` spectra of each channel next to each other.
struct gather_job {
    const cfloat* from;
    cfloat* to;
    int64_t stride; ///< frames from one channel to the next
    int channels;
    int count;
    int bins;
    bool real;
};

/// Adds `count` frames of each channel. Places count floats from the first frame's start.
struct overlap_job {
    const float* frames;
    const float* weights; ///< these two are a window_design's
    const float* shares;
    const double* sums_before; ///< null where there are none
    double* sums_after;
    float* out; ///< for the place `shown_from`
    int64_t out_stride;
    int channels;
    int count;
    int earlier; ///< frames before these, as far as they reach here
    int floats;
    int hop;
    int shown_from;
    int shown_to;
    int open_from; ///< later places go to sums_after
    int end;
    int covered_from; ///< outside these, the stream's ends leave out some frames
    int covered_to;
};

template <class Backend>
struct inverse_loops {
    static void gather(stream& queue, const gather_job& job);
    static void overlap(stream& queue, const overlap_job& job);
};

} // namespace gr::gpudsp
