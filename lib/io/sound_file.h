// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// WAV, FLAC, Ogg and the rest of what libsndfile knows. Samples are interleaved floats,
// with the channels in WAV's order.

#include "io/file.h"

#include <sndfile.h>

#include <exception>
#include <memory>
#include <optional>

namespace gr::gpudsp {

using sound_handle = std::unique_ptr<SNDFILE, int (*)(SNDFILE*)>;

class sound_reader
{
public:
    explicit sound_reader(const std::string& path);

    int channels() const { return d_info.channels; }
    int rate() const { return d_info.samplerate; }
    std::optional<std::int64_t> length() const;

    /// Whether the file ends before it says it does, as when a recorder was killed.
    bool is_cut_short() const { return d_cut_short; }

    /// Returns fewer than `most` only at the end. Throws if the file is damaged.
    std::int64_t read(float* to, std::int64_t most);

private:
    [[noreturn]] void fail(const std::string& cause) const;

    file d_file;
    SF_INFO d_info{};
    sound_handle d_sound{ nullptr, sf_close };
    bool d_cut_short = false;
    std::int64_t d_position = 0;
};

class sound_writer
{
public:
    sound_writer(file& output, SF_INFO info);

    /// May reorder the samples.
    void write(float* samples, std::int64_t count);
    void close();

private:
    static SF_VIRTUAL_IO callbacks();
    void check(int status);

    file& d_file;
    SF_INFO d_info;
    std::int64_t d_position = 0;
    std::int64_t d_size = 0;
    std::exception_ptr d_failure;
    sound_handle d_sound{ nullptr, sf_close };
};

} // namespace gr::gpudsp
