// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/device.h"

#include <gnuradio/gpudsp/errors.h>

namespace gr::gpudsp {

void stream::upload(void* to, const void* from, std::size_t bytes)
{
    copy(to, from, bytes);
    if (!d_owner.is_host())
        d_uploaded += bytes;
}

void stream::download(void* to, const void* from, std::size_t bytes)
{
    copy(to, from, bytes);
    if (!d_owner.is_host())
        d_downloaded += bytes;
}

void stream::settle() noexcept
{
    try {
        synchronize();
    } catch (const device_error&) {
        // The call that first met this failure has reported it.
    }
}

resource_counters& resources()
{
    static resource_counters counters;
    return counters;
}

resource_counts resources_used()
{
    return { resources().allocations, resources().fft_plans };
}

} // namespace gr::gpudsp
