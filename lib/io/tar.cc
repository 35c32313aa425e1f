// SPDX-License-Identifier: GPL-3.0-or-later
#include "io/tar.h"
#include "compute/portable.h"
#include "io/byte_reader.h"
#include <algorithm>
#include <charconv>
#include <fmt/format.h>
#include <numeric>
#include <utility>

namespace gr::gpudsp {
namespace {

constexpr std::int64_t block_bytes = 512;
constexpr std::size_t most_archived_files = 1 << 16;

std::string text_of(const std::string& field)
{
    return field.substr(0, field.find('\0'));
}

/// Negative where there is none.
std::int64_t number_of(std::string_view text, int base)
{
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    std::int64_t value = -1;
    std::from_chars(text.data(), text.data() + text.size(), value, base);
    return value;
}

bool is_sound(std::string header)
{
    const std::int64_t checksum = number_of(header.substr(148, 8), 8);
    header.replace(148, 8, 8, ' ');
    return checksum ==
           std::accumulate(header.begin(), header.end(), 0,
                           [](int sum, unsigned char byte) { return sum + byte; });
}

/// A pax header is lines of "LENGTH KEY=VALUE".
std::string pax_value(const std::string& lines, const std::string& key)
{
    const auto at = lines.find(" " + key + "=");
    const auto first = at + key.size() + 2;
    return at == std::string::npos ? ""
                                   : lines.substr(first, lines.find('\n', first) - first);
}

} // namespace

std::map<std::string, byte_range> list_tar(const file& archive)
{
    const byte_reader tar(archive);
    std::map<std::string, byte_range> members;
    std::string pax;
    for (std::int64_t position = 0; position < tar.size();) {
        const std::string header = tar.bytes_at(position, block_bytes);
        if (header.find_first_not_of('\0') == std::string::npos)
            break;
        const std::string extra = std::exchange(pax, "");
        std::int64_t bytes = number_of(pax_value(extra, "size"), 10);
        if (bytes < 0) // GNU tar marks a binary size with the top bit
            bytes = (header[124] & 0x80) != 0
                        ? tar.number_at(position + 128, 8, byte_order::big)
                        : number_of(header.substr(124, 12), 8);
        if (!is_sound(header) || bytes < 0)
            tar.fail(
                position == 0
                    ? "it is no tar archive; if it is compressed, unpack it"
                    : fmt::format("it is damaged at byte {}; copy it again", position));
        if (members.size() == most_archived_files)
            tar.fail(
                fmt::format("it holds over {} files; unpack it", most_archived_files));
        const char type = header[156];
        if (type == 'S' || extra.find("GNU.sparse") != std::string::npos)
            tar.fail("it holds a sparse file; unpack it");

        position += block_bytes;
        bytes = std::min<std::int64_t>(bytes, std::int64_t{ 1 } << 61);
        if (type == 'x' || type == 'L') {
            pax = tar.bytes_at(position, std::min<std::int64_t>(bytes, 1 << 16));
            if (type == 'L')
                pax = " path=" + text_of(pax);
        } else if (type == '0' || type == '\0') {
            std::string name = pax_value(extra, "path");
            const std::string folder = text_of(header.substr(345, 155));
            if (name.empty())
                name = (header[262] == '\0' && !folder.empty() ? folder + "/" : "") +
                       text_of(header.substr(0, 100));
            members[name] = { position, bytes };
        }
        position += round_up(bytes, block_bytes);
    }
    return members;
}

} // namespace gr::gpudsp
