// SPDX-License-Identifier: GPL-3.0-or-later
#include "io/sound_file.h"

#include <gnuradio/gpudsp/errors.h>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <string_view>

namespace gr::gpudsp {

sound_reader::sound_reader(const std::string& path) : d_file(path, file::mode::read)
{
    d_file.require_regular();
    d_sound.reset(sf_open(path.c_str(), SFM_READ, &d_info));
    if (!d_sound)
        fail(fmt::format("{} Give a WAV, FLAC or Ogg file, or the format of a raw IQ one",
                         sf_strerror(nullptr)));
    const int container = d_info.format & SF_FORMAT_TYPEMASK;
    if (container == SF_FORMAT_WAV || container == SF_FORMAT_WAVEX)
        check_wav();
    else if (container == SF_FORMAT_OGG)
        check_ogg();
}

void sound_reader::fail(const std::string& cause) const
{
    throw file_error(fmt::format("cannot decode '{}': {}", d_file.path(), cause));
}

void sound_reader::check_wav()
{
    constexpr unsigned least_placeholder = 0x7FFF0000; // what a writer to a pipe puts
    SF_CHUNK_INFO data{ "data", 4, 0, nullptr };
    const auto* chunk = sf_get_chunk_iterator(d_sound.get(), &data);
    if (chunk != nullptr && sf_get_chunk_size(chunk, &data) == SF_ERR_NO_ERROR)
        d_cut_short = data.datalen < least_placeholder && data.datalen > d_file.size();
}

// libsndfile stops at the end of the first stream without a word.
void sound_reader::check_ogg()
{
    constexpr int header_bytes = 27;
    constexpr int begins_stream = 2;
    constexpr int ends_stream = 4;
    const std::int64_t size = d_file.size();
    bool ended = false;
    for (std::int64_t position = 0; position + header_bytes <= size;) {
        unsigned char page[header_bytes + 255] = {};
        char* text = reinterpret_cast<char*>(page);
        d_file.read_at(position, text,
                       std::min<std::int64_t>(sizeof(page), size - position));
        if (std::string_view(text, 4) != "OggS")
            return;
        if (ended && (page[5] & begins_stream) != 0)
            fail("it holds several Ogg streams in a row; split it, or convert it to WAV");
        const unsigned char* lengths = page + header_bytes;
        position +=
            header_bytes + page[26] + std::accumulate(lengths, lengths + page[26], 0);
        ended |= (page[5] & ends_stream) != 0 && position <= size;
    }
    d_cut_short = !ended;
}

std::optional<std::int64_t> sound_reader::length() const
{
    const bool is_estimate = (d_info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG;
    return is_estimate || d_info.frames == SF_COUNT_MAX
               ? std::nullopt
               : std::optional<std::int64_t>(d_info.frames);
}

std::int64_t sound_reader::read(float* to, std::int64_t most)
{
    const std::int64_t count = sf_readf_float(d_sound.get(), to, most);
    d_position += count;
    if (sf_error(d_sound.get()) != SF_ERR_NO_ERROR)
        fail(fmt::format("it is damaged after {} samples ({}); copy it again", d_position,
                         sf_strerror(d_sound.get())));
    if (count < most && d_position < length().value_or(0))
        fail(fmt::format(
            "it is damaged, and gives only {} of its {} samples; copy it again",
            d_position, d_info.frames));
    return count;
}

// Through these, since libsndfile does not report a failure while it closes a file.
SF_VIRTUAL_IO sound_writer::callbacks()
{
    SF_VIRTUAL_IO io{};
    io.get_filelen = [](void* self) -> sf_count_t {
        return static_cast<sound_writer*>(self)->d_size;
    };
    io.tell = [](void* self) -> sf_count_t {
        return static_cast<sound_writer*>(self)->d_position;
    };
    io.read = [](void*, sf_count_t, void*) -> sf_count_t { return 0; };
    io.seek = [](sf_count_t offset, int origin, void* self) -> sf_count_t {
        auto& writer = *static_cast<sound_writer*>(self);
        const std::int64_t base = origin == SEEK_SET   ? 0
                                  : origin == SEEK_CUR ? writer.d_position
                                                       : writer.d_size;
        return writer.d_position = base + offset;
    };
    io.write = [](const void* bytes, sf_count_t count, void* self) {
        auto& writer = *static_cast<sound_writer*>(self);
        try {
            writer.d_file.write_at(
                writer.d_position,
                { static_cast<const char*>(bytes), static_cast<std::size_t>(count) });
        } catch (const file_error&) {
            writer.d_failure = std::current_exception();
        }
        writer.d_position += count;
        writer.d_size = std::max(writer.d_size, writer.d_position);
        return count;
    };
    return io;
}

sound_writer::sound_writer(file& output, SF_INFO info)
    : d_file(output), d_channels(info.channels)
{
    SF_VIRTUAL_IO io = callbacks();
    if (sf_format_check(&info) != 0)
        d_sound.reset(sf_open_virtual(&io, SFM_WRITE, &info, this));
    if (!d_sound)
        throw parameter_error(
            fmt::format("'{}' cannot hold {} channels at {} Hz; write a .wav file",
                        output.path(), info.channels, info.samplerate));
    sf_command(d_sound.get(), SFC_SET_CLIPPING, nullptr, SF_TRUE);
    sf_command(d_sound.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr,
               SF_FALSE); // it holds the time
    sf_command(d_sound.get(), SFC_RF64_AUTO_DOWNGRADE, nullptr, SF_TRUE);
    const int container = info.format & SF_FORMAT_TYPEMASK;
    if (container == SF_FORMAT_FLAC) // or a file with no samples would have no header
        sf_command(d_sound.get(), SFC_UPDATE_HEADER_NOW, nullptr, 0);
    if (double quality = 0.8; container == SF_FORMAT_OGG)
        sf_command(d_sound.get(), SFC_SET_VBR_ENCODING_QUALITY, &quality,
                   sizeof(quality));
}

void sound_writer::check(int status)
{
    if (d_failure)
        std::rethrow_exception(d_failure);
    if (status != SF_ERR_NO_ERROR)
        throw file_error(fmt::format("cannot encode '{}': {} Write a .wav file",
                                     d_file.path(), sf_error_number(status)));
}

void sound_writer::write(const float* samples, std::int64_t count)
{
    constexpr std::int64_t most = 1 << 15; // the Vorbis encoder puts a call on the stack
    for (std::int64_t first = 0; first < count; first += most) {
        const std::int64_t piece = std::min(most, count - first);
        const bool whole =
            sf_writef_float(d_sound.get(), samples + first * d_channels, piece) == piece;
        check(whole
                  ? SF_ERR_NO_ERROR
                  : std::max<int>(sf_error(d_sound.get()), SF_ERR_UNSUPPORTED_ENCODING));
    }
}

void sound_writer::close() { check(sf_close(d_sound.release())); }

} // namespace gr::gpudsp
