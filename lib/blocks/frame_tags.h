// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The tags with which an stft tells later blocks what its frames cannot.

#include "spectral/framing.h"

#include <gnuradio/tags.h>

namespace gr::gpudsp::frame_tags {

/// For frame 0.
gr::tag_t settings(const framing& frames, stft_output output);

/// For the last of `frame_count` frames of a stream of `length` samples.
gr::tag_t end(int64_t frame_count, int64_t hop, int64_t length);

/// The frame that end() marks, if its centre lies past the stream's end.
std::optional<int64_t> closing_frame(const std::vector<gr::tag_t>& tags);

/// Moves tags of samples to their frames, and notes where in the hop each was.
void to_frames(std::vector<gr::tag_t>& tags, int64_t hop);

struct stream_end {
    int64_t frames;
    int64_t length;
};

/// Undoes to_frames() and leaves none of these tags. Returns what end() said, if it is
/// there.
std::optional<stream_end> to_samples(std::vector<gr::tag_t>& tags, int64_t hop);

/// Throws a parameter_error if the tags show that the frames are not the spectra that
/// `reader` was made for. Hop and window count only if `frames` is given.
void check(const std::vector<gr::tag_t>& tags,
           const std::string& reader,
           const frame_fft& fft,
           const framing* frames = nullptr);

} // namespace gr::gpudsp::frame_tags
