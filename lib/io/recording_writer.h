// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/draft_file.h"
#include "io/recording_reader.h"

namespace gr::gpudsp {

/// Writes a sound file or a raw IQ file, as its extension says. The file takes its name,
/// and replaces any other, only in commit().
class recording_writer
{
public:
    /// `length` is the samples that each channel will get, if that is known.
    recording_writer(const std::string& path,
                     const signal_layout& layout,
                     std::optional<std::int64_t> length);

    /// For raw IQ, whatever its name.
    recording_writer(const std::string& path,
                     const signal_layout& layout,
                     sample_format format)
        : d_layout(layout), d_raw_format(format), d_draft(path)
    {
    }

    /// `count` samples of each channel in turn, times `gain`.
    void write(const float* samples, std::int64_t count, float gain);

    /// The highest value so far if the format has clipped it, which is NaN after a NaN.
    std::optional<float> clipped_peak() const;

    const std::string& path() const { return d_draft.path(); }
    const std::filesystem::path& target() const { return d_draft.target(); }

    void close();
    void commit() { d_draft.commit(); }

private:
    void write_raw(sample_format format);

    signal_layout d_layout;
    std::optional<sample_format> d_raw_format;
    std::optional<SF_INFO> d_sound_format;
    draft_file d_draft;
    std::optional<sound_writer> d_sound;
    std::vector<float> d_interleaved;
    std::string d_bytes;
    std::int32_t d_peak_bits = 0;
};

} // namespace gr::gpudsp
