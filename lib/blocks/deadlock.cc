// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/deadlock.h"
#include "blocks/neighbours.h"

#include <algorithm>

namespace gr::gpudsp {

gr::block_sptr find_full_fork(gr::block& holder)
{
    const auto waiting = reached(holder, true, is_empty);
    for (gr::block* fork : reached(holder, false, is_empty)) {
        const auto blocked = reached(*fork, true, is_full);
        if (std::any_of(blocked.begin(), blocked.end(),
                        [&](gr::block* join) { return waiting.count(join) > 0; }))
            return std::static_pointer_cast<gr::block>(fork->shared_from_this());
    }
    return nullptr;
}

} // namespace gr::gpudsp
