// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/file.h"

#include <gnuradio/gpudsp/pulse.h>

#include <fmt/format.h>

namespace gr::gpudsp {

/// Writes PDWs as CSV, or in aligned columns to a terminal. Nothing is held back, so the
/// file always holds every row that was handed in.
class pdw_writer
{
public:
    /// Checks that the path can be written, and leaves what it holds alone.
    explicit pdw_writer(const std::string& path);

    /// Empties the file and writes the header, the first time only.
    void begin();

    void write(const pdw* words, std::int64_t count);

private:
    void refuse_if_input() const;
    void flush();

    file d_file;
    bool d_aligned;
    bool d_begun = false;
    std::int64_t d_written_bytes = 0;
    fmt::memory_buffer d_text;
};

} // namespace gr::gpudsp
