// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/input_port.h"

#include "compute/metered_call.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>
#include <gnuradio/gpudsp/iq_source.h>

#include <fmt/format.h>

#include <thread>
#include <utility>

namespace gr::gpudsp {
namespace {

void give_way()
{
    const device_wait waiting;
    std::this_thread::yield();
}

} // namespace

input_port::input_port(gr::block& owner, int index, stream& queue)
    : d_owner(owner), d_index(index), d_stream(queue)
{
}

void input_port::connect()
{
    d_reader = d_owner.detail()->input(d_index).get();
    d_ring = dynamic_cast<device_ring*>(d_reader->buffer().get());
    device& mine = d_stream.owner();
    d_in_place = d_ring != nullptr && &d_ring->owner() == &mine;
    if (d_in_place)
        d_ring->read_in_place(*d_reader);
    else if (!mine.is_host() && !d_staging)
        d_staging.emplace(d_stream, d_reader->get_sizeof_item());
}

void input_port::gather_stock_calls()
{
    if (d_ring == nullptr && !d_staging)
        d_staging.emplace(d_stream, d_reader->get_sizeof_item());
}

gr::block_sptr input_port::writer() const { return d_reader->buffer()->link(); }

// GNU Radio compares only item sizes, which some formats share.
void input_port::expect(sample_format format) const
{
    const auto source = std::dynamic_pointer_cast<iq_source>(writer());
    if (source && source->format() != format)
        throw parameter_error(fmt::format(
            "{} reads {} but its source sends {}; give both the same format",
            d_owner.name(), text::show(format), text::show(source->format())));
}

// Read together, or the writer could add items and finish in between.
input_port::span input_port::unread() const
{
    const gr::thread::scoped_lock lock(*d_reader->mutex());
    return { nullptr, d_reader->items_available(), d_reader->done() };
}

const void* input_port::on_host(int64_t count) const
{
    return d_ring != nullptr ? d_ring->on_host(d_ring->position_of(*d_reader), count)
                             : d_reader->read_pointer();
}

std::vector<gr::tag_t> input_port::unread_tags(int64_t count, int64_t skipped) const
{
    const uint64_t first = d_reader->nitems_read();
    std::vector<gr::tag_t> tags;
    d_reader->get_tags_in_range(tags, first + skipped, first + count,
                                d_owner.unique_id());
    for (auto& tag : tags)
        tag.offset -= first;
    return tags;
}

void input_port::advance(int64_t count)
{
    d_advanced += count;
    d_owner.consume(d_index, static_cast<int>(count));
}

bool input_port::gather()
{
    const int64_t count = d_in_place ? 0 : std::min(unread().count, d_staging->room());
    if (count == 0)
        return false;
    d_staging->add(on_host(count), count);
    for (auto& tag : unread_tags(count)) {
        tag.offset += d_advanced;
        d_staged_tags.push_back(tag);
    }
    advance(count);
    d_owner.detail()->d_tpb.notify_upstream(d_owner.detail().get());
    return true;
}

input_port::span input_port::peek_staged()
{
    // A fast writer refills its small buffer sooner than a sleeping thread wakes.
    constexpr std::chrono::microseconds patience(50);
    staging::clock::time_point give_up;
    do {
        if (gather())
            give_up = staging::clock::now() + patience;
        else
            give_way();
    } while (d_staging->uploaded() == 0 && !d_staging->is_due() &&
             staging::clock::now() < give_up);

    const span rest = unread();
    const bool ended = rest.last && rest.count == 0;
    if (d_staging->uploaded() == 0 && (ended || d_in_place || d_staging->is_due()))
        d_staging->send();
    return { d_staging->data(), d_staging->uploaded(),
             ended && d_staging->gathered() == 0 };
}

input_port::span input_port::peek(int64_t most)
{
    // After a reconnection, staged items still come first.
    if (d_staging && d_in_place && d_advanced == d_consumed)
        d_staging.reset();
    span items = d_staging ? peek_staged() : unread();
    if (items.count > most)
        items = { items.data, most, false };
    if (!d_staging && items.count > 0)
        items.data = d_in_place ? d_ring->on_device(d_stream, position(), items.count)
                                : on_host(items.count);
    return items;
}

std::vector<gr::tag_t> input_port::peek_tags(int64_t count, int64_t skipped) const
{
    if (!d_staging)
        return unread_tags(count, skipped);
    const auto first_at = [&](int64_t item) {
        return std::partition_point(
            d_staged_tags.begin(), d_staged_tags.end(), [&](const auto& tag) {
                return tag.offset < static_cast<uint64_t>(d_consumed + item);
            });
    };
    std::vector<gr::tag_t> tags(first_at(skipped), first_at(count));
    for (auto& tag : tags)
        tag.offset -= d_consumed;
    return tags;
}

void input_port::consume(int64_t count)
{
    if (d_staging) {
        d_staging->use(count);
    } else if (count > 0) {
        if (d_in_place)
            d_ring->release(*d_reader, d_stream, position() + count);
        advance(count);
    }
    d_consumed += count;
    while (!d_staged_tags.empty() &&
           d_staged_tags.front().offset < static_cast<uint64_t>(d_consumed))
        d_staged_tags.pop_front();
}

void input_port::gather_until_idle()
{
    if (!d_staging)
        return;
    metered_call::before_pause(d_stream);
    for (const auto idle = d_stream.record(); idle && !idle->done();)
        if (!gather())
            give_way();
}

std::optional<staging::clock::time_point> input_port::deadline() const
{
    return d_staging && d_staging->uploaded() == 0 ? d_staging->deadline() : std::nullopt;
}

int64_t input_port::position() const
{
    return d_ring != nullptr ? d_ring->position_of(*d_reader) - (d_advanced - d_consumed)
                             : d_consumed;
}

} // namespace gr::gpudsp
