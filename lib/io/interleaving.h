// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <algorithm>
#include <cstdint>

namespace gr::gpudsp {

/// Swaps the rows and columns of a table whose cells are `parts` floats: from interleaved
/// channels to each in turn, or back.
inline void transpose(
    const float* from, float* to, std::int64_t rows, std::int64_t columns, int parts)
{
    if (rows == 1 || columns == 1) {
        std::copy_n(from, rows * columns * parts, to);
        return;
    }
    constexpr std::int64_t block = 256; // stays in cache
    for (std::int64_t left = 0; left < columns; left += block)
        for (std::int64_t top = 0; top < rows; top += block)
            for (std::int64_t row = top; row < std::min(top + block, rows); ++row)
                for (int part = 0; part < parts; ++part)
                    for (std::int64_t column = left;
                         column < std::min(left + block, columns); ++column)
                        to[(column * rows + row) * parts + part] =
                            from[(row * columns + column) * parts + part];
}

} // namespace gr::gpudsp
