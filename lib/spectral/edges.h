// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/portable.h"

#include <gnuradio/gpudsp/parameters.h>

namespace gr::gpudsp {

// Each gives the index below `count` that stands in for any other.

template <class Index>
GPUDSP_HD Index wrapped(Index index, Index count)
{
    if (index >= 0 && index < count)
        return index;
    index %= count;
    return index < 0 ? index + count : index;
}

/// c b a | a b c | c b a
template <class Index>
GPUDSP_HD Index mirrored(Index index, Index count)
{
    index = wrapped<Index>(index, 2 * count);
    return index < count ? index : 2 * count - 1 - index;
}

/// Negative where none does.
GPUDSP_HD int64_t padded(int64_t index, int64_t count, edge_mode mode)
{
    if (index >= 0 && index < count)
        return index;
    if (mode == edge_mode::constant || mode == edge_mode::steady || count == 0)
        return -1;
    if (mode == edge_mode::edge || count == 1)
        return index < 0 ? 0 : count - 1;
    if (mode == edge_mode::symmetric)
        return mirrored(index, count);
    index = wrapped(index, 2 * count - 2);
    return index < count ? index : 2 * count - 2 - index;
}

} // namespace gr::gpudsp
