// SPDX-License-Identifier: GPL-3.0-or-later
#include "io/raw_recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

namespace gr::gpudsp {
namespace {

sample_format format_of(const file& input, std::optional<sample_format> given)
{
    input.require_regular();
    if (const auto format = given ? given : format_named_by(input.path()))
        return *format;
    throw parameter_error(
        fmt::format("format: the name '{}' does not say how its samples are stored; give "
                    "sc16q11, cs16, cs8, cu8 or cf32",
                    input.path()));
}

} // namespace

std::optional<sample_format> format_named_by(const std::string& path)
{
    const std::string extension = std::filesystem::path(path).extension();
    try {
        sample_format named{};
        text::parse(extension.substr(std::min<std::size_t>(extension.size(), 1)), named);
        return named;
    } catch (const parameter_error&) {
        return std::nullopt;
    }
}

raw_recording::raw_recording(const std::string& path,
                             std::optional<sample_format> format,
                             const playback_options& part)
    : d_file(path, file::mode::read),
      d_format(format_of(d_file, format)),
      d_repeat(part.repeat)
{
    const std::int64_t size = d_file.size();
    const std::int64_t whole = size / item_bytes();
    if (part.offset > whole)
        throw parameter_error(fmt::format("offset is {}, but '{}' holds only {} samples",
                                          part.offset, path, whole));
    const std::int64_t rest = whole - part.offset;
    d_first_byte = part.offset * item_bytes();
    d_bytes = std::min(rest, part.count.value_or(rest)) * item_bytes();
    if (!part.count || *part.count > rest)
        d_trailing_bytes = size % item_bytes();
}

std::int64_t raw_recording::stream_bytes() const
{
    return d_repeat && d_bytes > 0 ? std::int64_t{ 1 } << 62 : d_bytes;
}

void raw_recording::read(char* to, std::int64_t position, std::int64_t bytes) const
{
    const std::int64_t within = position % d_bytes;
    const std::int64_t once = std::min(bytes, d_bytes);
    const std::int64_t to_end = std::min(once, d_bytes - within);
    d_file.read_at(d_first_byte + within, to, to_end);
    d_file.read_at(d_first_byte, to + to_end, once - to_end);
    for (std::int64_t filled = once; filled < bytes; filled *= 2)
        std::memcpy(to + filled, to, std::min(filled, bytes - filled));
}

} // namespace gr::gpudsp
