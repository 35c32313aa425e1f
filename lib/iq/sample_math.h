// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// How stored samples become complex floats.

#include "compute/item_view.h"

#include <gnuradio/gpudsp/sample_format.h>

#include <type_traits>

namespace gr::gpudsp {

/// rint() for values within 2^22, in a form that any instruction set vectorises.
inline float nearest_whole(float value) { return value + 0x1.8p23F - 0x1.8p23F; }

template <class Part, int FullScale>
struct scaled_parts {
    using part = Part;
    static constexpr float full_scale = FullScale;

    static GPUDSP_HD float to_float(Part value)
    {
        return static_cast<float>(value) * (1.0F / FullScale);
    }

    /// For values from -1 to 1, or any if they stay floats.
    static Part from_float(float value)
    {
        if constexpr (std::is_integral_v<Part>)
            value = lesser(nearest_whole(value * FullScale), FullScale - 1.0F);
        return static_cast<Part>(value);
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

    static part from_float(float value)
    {
        return static_cast<part>(nearest_whole(value * 127.5F + 127.5F));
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

struct sample_view : item_view {
    sample_format format;
};

} // namespace gr::gpudsp
