// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/raw_recording.h"
#include "io/sound_file.h"

#include <vector>

namespace gr::gpudsp {

/// What a file of samples holds, apart from them.
struct signal_layout {
    int channels;
    bool complex;
    int rate; ///< 0 for a raw file
};

/// Reads a sound file or a raw IQ file from start to end.
class recording_reader
{
public:
    /// A file is raw if `format` or its extension says so. With `pairs_are_iq`, each two
    /// channels of a sound file are one complex channel.
    recording_reader(const std::string& path,
                     std::optional<sample_format> format,
                     bool pairs_are_iq);

    const signal_layout& layout() const { return d_layout; }

    /// In each channel, if the file says.
    std::optional<std::int64_t> length() const;

    /// What is amiss with the file's end, or nothing.
    std::string warning() const;

    /// How read() stores a sample, if not as floats.
    std::optional<sample_format> integer_format() const;
    std::size_t item_bytes() const;

    /// Reads up to `most` samples of each channel in turn, and returns how many. Only the
    /// file's end makes them fewer.
    std::int64_t read(char* to, std::int64_t most);

private:
    std::unique_ptr<raw_recording> d_raw;
    std::unique_ptr<sound_reader> d_sound;
    signal_layout d_layout{ 1, true, 0 };
    std::int64_t d_position = 0;
    std::vector<float> d_interleaved;
};

} // namespace gr::gpudsp
