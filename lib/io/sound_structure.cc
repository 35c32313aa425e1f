// SPDX-License-Identifier: GPL-3.0-or-later
#include "io/sound_structure.h"

#include <boost/endian/conversion.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace gr::gpudsp {
namespace {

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

structure_report check_wav(const file& sound)
{
    constexpr std::int64_t least_placeholder = 0x7FFF0000; // what a writer to a pipe puts
    constexpr std::int64_t most_padding = 512;             // which holds an ID3v1 tag too
    const std::int64_t size = sound.size();
    std::int64_t data_bytes = -1;
    for (std::int64_t position = 12; position + 8 <= size;) {
        const std::string header = bytes_at(sound, position, 8);
        const std::string name = header.substr(0, 4);
        const std::int64_t bytes = boost::endian::load_little_u32(as_numbers(header) + 4);
        const bool fits = position + 8 + bytes <= size;
        const bool is_named = std::all_of(name.begin(), name.end(), [](char letter) {
            return letter >= ' ' && letter <= '~';
        });
        if (name == "data" && data_bytes >= 0)
            return { "it holds several data chunks; join them into one" };
        if (name == "data" && !fits)
            return { "", bytes < least_placeholder };
        if (name == "data")
            data_bytes = bytes;
        if (data_bytes >= 0 && !(fits && is_named)) {
            if (size - position <= most_padding || name.substr(0, 3) == "ID3")
                break;
            return { fmt::format(
                "its header counts {} bytes of samples, but {} more follow, as if the "
                "recorder had been killed; repair it, as with sox --ignore-length",
                data_bytes, size - position) };
        }
        // Some writers leave out the byte that pads a chunk to an even length.
        position += 8 + bytes;
        position += bytes % 2 != 0 && bytes_at(sound, position, 1)[0] == '\0' ? 1 : 0;
    }
    return {};
}

structure_report check_ogg(const file& sound)
{
    constexpr int header_bytes = 27;
    constexpr int begins_stream = 2;
    constexpr int ends_stream = 4;
    const std::int64_t size = sound.size();
    bool ended = false;
    for (std::int64_t position = 0; position + header_bytes <= size;) {
        const std::string header = bytes_at(sound, position, header_bytes + 255);
        if (header.substr(0, 4) != "OggS")
            return {};
        const unsigned char* page = as_numbers(header);
        if (ended && (page[5] & begins_stream) != 0)
            return {
                "it holds several Ogg streams in a row; split it, or convert it to WAV"
            };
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
    const std::string start = bytes_at(sound, 0, 12);
    if (start.substr(0, 4) == "RIFF" && start.substr(8) == "WAVE")
        return check_wav(sound);
    return start.substr(0, 4) == "OggS" ? check_ogg(sound) : structure_report();
}

} // namespace gr::gpudsp
