// SPDX-License-Identifier: GPL-3.0-or-later
#include "iq/host_reader.h"

#include <volk/volk.h>

#include <algorithm>
#include <cstring>

namespace gr::gpudsp {
namespace {

template <class Codec>
void decode(Codec, const char* from, int64_t count, cfloat* out)
{
    using part = typename Codec::part;
    const auto* parts = reinterpret_cast<const part*>(from);
    auto* floats = reinterpret_cast<float*>(out);
    const auto size = static_cast<unsigned>(2 * count);
    if constexpr (std::is_same_v<part, std::int16_t>)
        volk_16i_s32f_convert_32f(floats, parts, Codec::full_scale, size);
    else if constexpr (std::is_same_v<part, std::int8_t>)
        volk_8i_s32f_convert_32f(floats, parts, Codec::full_scale, size);
    else if constexpr (std::is_same_v<part, float>)
        std::memcpy(floats, parts, size * sizeof(float));
    else
        std::transform(parts, parts + size, floats,
                       [](part value) { return Codec::to_float(value); });
}

} // namespace

cfloat host_reader::at(int64_t index) const
{
    if (!view.holds(index))
        return {};
    return with_codec(view.format, [&](auto codec) {
        typename decltype(codec)::part parts[2];
        std::memcpy(parts, view.address(index, sizeof parts), sizeof parts);
        return cfloat{ codec.to_float(parts[0]), codec.to_float(parts[1]) };
    });
}

void host_reader::read_together(int64_t first, int64_t count, cfloat* out) const
{
    const int64_t end = first + count;
    if (first < view.begin || end > view.end)
        std::fill_n(out, count, cfloat{});
    const auto item_bytes = static_cast<int64_t>(sample_bytes(view.format));
    const auto read_piece = [&](int64_t from, int64_t to) {
        if (from < to)
            with_codec(view.format, [&](auto codec) {
                decode(codec, view.address(from, item_bytes), to - from,
                       out + (from - first));
            });
    };
    read_piece(std::max(first, view.begin), std::min(end, view.split));
    read_piece(std::max(first, view.split), std::min(end, view.end));
}

} // namespace gr::gpudsp
