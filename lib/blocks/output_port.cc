// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/output_port.h"

#include "blocks/discard.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>
#include <gnuradio/gpudsp/errors.h>

namespace gr::gpudsp {

output_port::output_port(gr::block& owner, int index, stream& queue)
    : d_owner(owner),
      d_index(index),
      d_stream(queue),
      d_ring(dynamic_cast<device_ring*>(owner.detail()->output(index).get()))
{
    if (d_ring == nullptr)
        throw parameter_error(
            "GNU Radio did not give this block its own output buffer. If the next block "
            "uses a custom buffer, put a Copy block between the two; if not, this "
            "release "
            "of GNU Radio is not supported");
    d_ring->restore_readers();
}

int64_t output_port::room() const
{
    const gr::thread::scoped_lock lock(*d_ring->mutex());
    // Half the ring at the most, so that writing and reading overlap.
    return std::min({ d_ring->space_available(), static_cast<int>(d_ring->bufsize() / 2),
                      d_owner.max_noutput_items() });
}

void output_port::produce(int64_t count, const std::vector<gr::tag_t>& tags)
{
    if (count == 0)
        return;
    for (gr::tag_t tag : tags) {
        tag.offset += d_ring->nitems_written();
        d_ring->add_item_tag(tag);
    }
    d_ring->publish(d_stream, count);
    d_owner.produce(d_index, static_cast<int>(count));
}

int64_t output_port::copy_from(const void* items, int64_t count)
{
    count = std::min(count, room());
    if (count > 0) {
        d_stream.copy(claim<char>(count), items, count * d_ring->get_sizeof_item());
        produce(count);
    }
    return count;
}

bool output_port::is_wanted() const
{
    for (std::size_t index = 0; index < d_ring->nreaders(); ++index)
        if (!is_placeholder(*d_ring->reader(index)->link()))
            return true;
    return false;
}

bool output_port::is_closed() const
{
    const gr::thread::scoped_lock lock(*d_ring->mutex());
    return d_ring->done();
}

} // namespace gr::gpudsp
