// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/device.h"

#include "compute/metered_call.h"

#include <gnuradio/gpudsp/errors.h>

namespace gr::gpudsp {

void stream::upload(void* to, const void* from, std::size_t bytes)
{
    if (bytes == 0 || d_owner.is_host())
        return copy(to, from, bytes);
    metered_call::before_work(*this, activity::upload, bytes);
    queue_copy(to, from, bytes);
    d_uploaded += bytes;
}

void stream::download(void* to, const void* from, std::size_t bytes)
{
    if (bytes == 0 || d_owner.is_host())
        return copy(to, from, bytes);
    metered_call::before_work(*this, activity::download, bytes);
    queue_copy(to, from, bytes);
    d_downloaded += bytes;
}

void stream::copy(void* to, const void* from, std::size_t bytes)
{
    if (bytes == 0)
        return;
    metered_call::before_work(*this);
    queue_copy(to, from, bytes);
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
    return { resources().allocations, resources().fft_plans, resources().compilations };
}

} // namespace gr::gpudsp
