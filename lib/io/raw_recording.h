// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/file.h"

#include <gnuradio/gpudsp/options.h>

namespace gr::gpudsp {

/// The sample format that a file's extension names, if any.
std::optional<sample_format> format_named_by(const std::string& path);

/// The chosen part of a file that holds nothing but samples.
class raw_recording
{
public:
    /// Without a format, the file's extension must name one.
    raw_recording(const std::string& path,
                  std::optional<sample_format> format,
                  const playback_options& part);

    sample_format format() const { return d_format; }
    std::int64_t samples() const { return d_bytes / item_bytes(); }
    std::int64_t item_bytes() const
    {
        return static_cast<std::int64_t>(sample_bytes(d_format));
    }
    std::int64_t trailing_bytes() const { return d_trailing_bytes; }

    /// Bytes in the stream, which is as good as endless if it repeats.
    std::int64_t stream_bytes() const;

    /// `position` counts bytes of the stream. Safe from several threads at once.
    void read(char* to, std::int64_t position, std::int64_t bytes) const;

private:
    file d_file;
    sample_format d_format;
    bool d_repeat;
    std::int64_t d_first_byte = 0;
    std::int64_t d_bytes = 0;
    std::int64_t d_trailing_bytes = 0;
};

} // namespace gr::gpudsp
