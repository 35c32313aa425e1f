// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/api.h>

#include <cstddef>

namespace gr::gpudsp {

/// How one complex sample is stored: I then Q, little-endian. Full scale is 1.
enum class sample_format {
    sc16q11, ///< int16 / 2048
    cs16,    ///< int16 / 32768
    cs8,     ///< int8 / 128
    cu8,     ///< (uint8 - 127.5) / 127.5
    cf32,    ///< float
};

/// Bytes in one complex sample, which is also one stream item.
constexpr std::size_t sample_bytes(sample_format format)
{
    switch (format) {
    case sample_format::cs8:
    case sample_format::cu8:
        return 2;
    case sample_format::cf32:
        return 8;
    default:
        return 4;
    }
}

/// The distance between two neighbouring values of I or Q, or 0 for floats.
GPUDSP_API float sample_step(sample_format format);

} // namespace gr::gpudsp
