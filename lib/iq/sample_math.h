// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// How stored samples become complex floats.

#include "compute/portable.h"

#include <gnuradio/gpudsp/sample_format.h>

#include <type_traits>

namespace gr::gpudsp {

template <class Part, int FullScale>
struct scaled_parts {
    using part = Part;
    static constexpr float full_scale = FullScale;

    static GPUDSP_HD float to_float(Part value)
    {
        return static_cast<float>(value) * (1.0F / FullScale);
    }
};

struct offset_bytes {
    using part = std::uint8_t;

    /// Equal to (value - 127.5) / 127.5 for every byte, without the division.
    static GPUDSP_HD float to_float(part value)
    {
        const float centred = static_cast<float>(value) - 127.5F;
        return centred * 0x1p-7F + centred * static_cast<float>(1 / 127.5 - 0x1p-7);
    }
};

/// Calls `action` with the format's codec.
template <class Action>
decltype(auto) with_codec(sample_format format, Action&& action)
{
    switch (format) {
    case sample_format::sc16q11:
        return action(scaled_parts<std::int16_t, 2048>());
    case sample_format::cs16:
        return action(scaled_parts<std::int16_t, 32768>());
    case sample_format::cs8:
        return action(scaled_parts<std::int8_t, 128>());
    case sample_format::cu8:
        return action(offset_bytes());
    default:
        return action(scaled_parts<float, 1>());
    }
}

/// Samples [begin, end) of a stream, by absolute index. Those before `split` are kept
/// from earlier calls, and the rest are the caller's own, so that nothing large is
/// copied.
struct sample_view {
    sample_format format;
    const char* kept;
    const char* fresh;
    int64_t begin;
    int64_t split;
    int64_t end;

    GPUDSP_HD bool holds(int64_t index) const { return index >= begin && index < end; }

    /// Whether the samples are all held, and next to each other in memory.
    GPUDSP_HD bool holds_together(int64_t first, int64_t count) const
    {
        return first >= split ? first + count <= end
                              : first >= begin && first + count <= split;
    }

    GPUDSP_HD const char* address(int64_t index, int64_t item_bytes) const
    {
        return index < split ? kept + (index - begin) * item_bytes
                             : fresh + (index - split) * item_bytes;
    }
};

} // namespace gr::gpudsp
