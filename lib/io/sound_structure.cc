// SPDX-License-Identifier: GPL-3.0-or-later
#include "io/sound_structure.h"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/endian/conversion.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>

namespace gr::gpudsp {
namespace {

using boost::starts_with;

constexpr auto several_streams =
    "it holds several {} streams in a row; split it, or join their samples in one";

/// With zeros for what lies past the end.
std::string bytes_at(const file& sound, std::int64_t position, std::int64_t count)
{
    std::string bytes(count, '\0');
    sound.read_at(position, bytes.data(),
                  std::clamp<std::int64_t>(sound.size() - position, 0, count));
    return bytes;
}

const unsigned char* as_numbers(const std::string& bytes)
{
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

enum class byte_order { little, big };

/// Saturates where no file could be as long.
std::int64_t
number_at(const file& sound, std::int64_t position, int count, byte_order order)
{
    std::string bytes = bytes_at(sound, position, count);
    if (order == byte_order::big)
        std::reverse(bytes.begin(), bytes.end());
    bytes.resize(8);
    return static_cast<std::int64_t>(std::min(
        boost::endian::load_little_u64(as_numbers(bytes)), std::uint64_t{ 1 } << 62));
}

/// The end of the ID3 and APE tags at `position`, if there are any.
std::int64_t past_tags(const file& sound, std::int64_t position)
{
    constexpr int most_tags = 8;
    constexpr int ape_header = 1 << 29; // and not its footer
    const auto add_digit = [](int sum, char digit) { return sum * 128 + (digit & 127); };
    for (int tag = 0; tag < most_tags; ++tag) {
        const std::string header = bytes_at(sound, position, 10);
        if (starts_with(header, "ID3"))
            position +=
                10 + std::accumulate(header.begin() + 6, header.end(), 0, add_digit);
        else if (starts_with(header, "TAG"))
            position += 128;
        else if (starts_with(header, "APETAGEX"))
            position +=
                32 + (number_at(sound, position + 20, 4, byte_order::little) & ape_header
                          ? number_at(sound, position + 12, 4, byte_order::little)
                          : 0);
        else
            break;
    }
    return position;
}

bool begins_mpeg_frame(const file& sound, std::int64_t position)
{
    return number_at(sound, position, 2, byte_order::big) >= 0xFFE0;
}

/// A container that is a row of chunks, each with a name and then a length.
struct chunk_layout {
    std::string_view signature;
    std::string_view samples; ///< the name of their chunk
    int first_chunk;
    int name_bytes;
    int length_bytes;
    byte_order order;
    int alignment;
    bool length_counts_header = false;
};

constexpr chunk_layout chunk_layouts[] = {
    { "RIFF", "data", 12, 4, 4, byte_order::little, 2 },
    { "RF64", "data", 12, 4, 4, byte_order::little, 2 },
    { "RIFX", "data", 12, 4, 4, byte_order::big, 2 },
    { "FORM", "SSND", 12, 4, 4, byte_order::big, 2 },           // AIFF
    { "riff", "data", 40, 16, 8, byte_order::little, 8, true }, // Wave64
    { "caff", "data", 8, 4, 8, byte_order::big, 1 },
};

/// Whether the file's bytes from `position` on are a tag or padding, and not samples.
bool is_trailer(const file& sound, std::int64_t position, bool follows_samples)
{
    constexpr std::int64_t most_unknown = 512;
    constexpr std::int64_t most_zeros = 1 << 16;
    position = past_tags(sound, position);
    const std::int64_t left = sound.size() - position;
    if (left <= most_unknown)
        return true;
    const std::string bytes = bytes_at(sound, position, std::min(left, most_zeros));
    return starts_with(bytes, "LIST") || starts_with(bytes, "id3 ") ||
           (follows_samples && left <= most_zeros &&
            bytes.find_first_not_of('\0') == std::string::npos);
}

structure_report
check_chunks(const file& sound, std::int64_t start, const chunk_layout& layout)
{
    const int header_bytes = layout.name_bytes + layout.length_bytes;
    const std::int64_t size = sound.size();
    // A writer to a pipe puts nearly the largest length that it can.
    std::int64_t least_placeholder = layout.length_bytes == 4 ? 0x7F000000 : 1LL << 62;
    std::optional<std::int64_t> long_length;
    std::optional<std::int64_t> sample_bytes;
    for (std::int64_t position = start + layout.first_chunk;
         position + header_bytes <= size;) {
        const std::string name = bytes_at(sound, position, 4);
        const std::int64_t body = position + header_bytes;
        std::int64_t bytes = number_at(sound, position + layout.name_bytes,
                                       layout.length_bytes, layout.order);
        if (layout.length_counts_header && bytes < least_placeholder)
            bytes = std::max<std::int64_t>(bytes - header_bytes, 0);
        if (name == "ds64" && layout.signature == "RF64") {
            long_length = number_at(sound, body + 8, 8, layout.order);
            least_placeholder = 1LL << 62;
        }
        if (bytes_at(sound, past_tags(sound, position), 4) == layout.signature)
            return { "it has several headers, as when files are joined or written to a "
                     "pipe; split it, or write it again" };
        if (name == layout.samples) {
            if (sample_bytes)
                return {
                    "it holds several chunks of samples, and only the first can be read"
                };
            sample_bytes = bytes = long_length.value_or(bytes);
            if (body + bytes > size)
                return { "", bytes < least_placeholder };
        }
        const bool is_named = std::all_of(name.begin(), name.end(), [](char letter) {
            return letter >= ' ' && letter <= '~';
        });
        if (!sample_bytes && !is_named)
            break; // libsndfile says what is wrong
        if (sample_bytes && !(is_named && body + bytes <= size)) {
            if (is_trailer(sound, position, *sample_bytes > 0))
                break;
            return { fmt::format(
                "its header counts {} bytes of samples, but {} more follow, as if the "
                "recorder had been killed; repair it, as with sox --ignore-length",
                *sample_bytes, size - position) };
        }
        // Some writers leave out the bytes that pad a chunk.
        position = body + bytes;
        if (bytes % layout.alignment != 0 && bytes_at(sound, position, 1)[0] == '\0')
            position += layout.alignment - bytes % layout.alignment;
    }
    return {};
}

/// Frames have no length, so only a search finds a second stream's header.
structure_report check_flac(const file& sound, std::int64_t start)
{
    constexpr std::int64_t piece = 1 << 20;
    constexpr int header_bytes = 8;
    for (std::int64_t position = start + 1; position < sound.size(); position += piece) {
        const std::string bytes = bytes_at(sound, position, piece + header_bytes);
        for (auto at = bytes.find("fLaC"); at < piece; at = bytes.find("fLaC", at + 1))
            if (constexpr std::uint32_t stream_info = 34;
                (boost::endian::load_big_u32(as_numbers(bytes) + at + 4) & 0x7FFFFFFF) ==
                stream_info)
                return { fmt::format(several_streams, "FLAC") };
    }
    return {};
}

/// The decoder stops after the bytes that a first frame's Xing header counts.
structure_report check_mp3(const file& sound, std::int64_t start)
{
    constexpr int has_frames = 1;
    constexpr int has_bytes = 2;
    constexpr int longest_frame = 2881;
    const std::string frame = bytes_at(sound, start, 42);
    const auto name = std::min(frame.find("Xing"), frame.find("Info"));
    if (name == std::string::npos)
        return {};
    const std::int64_t fields = start + static_cast<std::int64_t>(name) + 4;
    const std::int64_t flags = number_at(sound, fields, 4, byte_order::big);
    if ((flags & has_bytes) == 0)
        return {};
    const std::int64_t bytes =
        number_at(sound, fields + 4 + 4 * (flags & has_frames), 4, byte_order::big);
    const std::int64_t next = past_tags(sound, start + bytes);
    if (sound.size() - next > longest_frame && begins_mpeg_frame(sound, next))
        return { fmt::format(several_streams, "MP3") };
    return { "", bytes > sound.size() };
}

structure_report check_ogg(const file& sound)
{
    constexpr int header_bytes = 27;
    constexpr int begins_stream = 2;
    constexpr int ends_stream = 4;
    const std::int64_t size = sound.size();
    bool ended = false;
    for (std::int64_t position = 0; position + header_bytes <= size;) {
        if (ended)
            position = past_tags(sound, position);
        const std::string header = bytes_at(sound, position, header_bytes + 255);
        if (!starts_with(header, "OggS"))
            return {};
        const unsigned char* page = as_numbers(header);
        if (ended && (page[5] & begins_stream) != 0)
            return { fmt::format(several_streams, "Ogg") };
        const unsigned char* lengths = page + header_bytes;
        position +=
            header_bytes + page[26] + std::accumulate(lengths, lengths + page[26], 0);
        ended |= (page[5] & ends_stream) != 0 && position <= size;
    }
    return { "", !ended };
}

} // namespace

structure_report check_structure(const file& sound)
{
    const std::int64_t start = past_tags(sound, 0);
    const std::string signature = bytes_at(sound, start, 4);
    for (const chunk_layout& layout : chunk_layouts)
        if (signature == layout.signature)
            return check_chunks(sound, start, layout);
    if (signature == "OggS")
        return check_ogg(sound);
    if (signature == "fLaC")
        return check_flac(sound, start);
    return begins_mpeg_frame(sound, start) ? check_mp3(sound, start) : structure_report();
}

} // namespace gr::gpudsp
