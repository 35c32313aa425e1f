// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/flowgraph_watch.h"

#include "blocks/device_ring.h"
#include "blocks/discard.h"
#include "blocks/neighbours.h"

#include <algorithm>

namespace gr::gpudsp {
namespace {

std::set<gr::block*> connected_to(gr::block& start)
{
    std::set<gr::block*> found{ &start };
    for (std::vector<gr::block*> open{ &start }; !open.empty();) {
        gr::block& block = *open.back();
        open.pop_back();
        for (const reader_list& side : { inputs_of(block), readers_of(block) })
            for (gr::buffer_reader* reader : side)
                for (gr::block* next :
                     { reader->link().get(), reader->buffer()->link().get() })
                    if (found.insert(next).second)
                        open.push_back(next);
    }
    return found;
}

/// The scheduler calls a block as soon as it has items and room, so it is then at work.
bool is_at_work(gr::block& stock)
{
    const auto is_starved = [](gr::buffer_reader* reader) {
        const auto* ring = dynamic_cast<device_ring*>(reader->buffer().get());
        return is_empty(reader) || (ring != nullptr && ring->is_awaited());
    };
    const reader_list inputs = inputs_of(stock);
    const reader_list readers = readers_of(stock);
    return !stock.detail()->done() &&
           std::none_of(inputs.begin(), inputs.end(), is_starved) &&
           std::none_of(readers.begin(), readers.end(), is_full);
}

} // namespace

void flowgraph_watch::join(block& ours)
{
    const std::lock_guard lock(d_watching);
    if (d_finished)
        return;
    surroundings& around = d_running[&ours] = {};
    for (gr::block* other : connected_to(ours))
        if (dynamic_cast<block*>(other) == nullptr) {
            around.stock_blocks.push_back(other);
            placed_block& placed = d_findings.blocks[other->alias()];
            if (!std::exchange(placed.is_stock, true))
                placed.blocks_before = upstream_of(*other).size();
        }
    if (!around.stock_blocks.empty() && !d_sampler.joinable())
        d_sampler = std::thread([this] { sample_stock_blocks(); });

    placed_block& placed = d_findings.blocks[ours.alias()] = { upstream_of(ours).size() };
    for (int port = 0; port < ours.detail()->noutputs(); ++port) {
        auto& ring = dynamic_cast<device_ring&>(*ours.detail()->output(port));
        bool is_written = false;
        for (std::size_t index = 0; index < ring.nreaders(); ++index) {
            gr::buffer_reader& reader = *ring.reader(index);
            is_written |= !is_placeholder(*reader.link());
            if (!ring.owner().is_host() && !ring.is_read_in_place(reader))
                around.edges.push_back({ { ours.alias(), port, reader.link()->alias() },
                                         &ring,
                                         ring.published() });
        }
        placed.ring_bytes += is_written ? ring.bytes() : 0;
    }
}

void flowgraph_watch::leave(block& ours)
{
    const std::lock_guard lock(d_watching);
    if (auto left = d_running.extract(&ours))
        count_bytes(left.mapped());
}

void flowgraph_watch::count_bytes(surroundings& around)
{
    for (auto& [ends, ring, counted] : around.edges)
        d_findings.bytes_leaving[ends] +=
            (ring->published() - counted) * ring->get_sizeof_item();
}

flowgraph_watch::findings flowgraph_watch::finish()
{
    std::unique_lock lock(d_watching);
    for (auto& [ours, around] : d_running)
        count_bytes(around);
    d_running.clear();
    d_finished = true;
    std::thread sampler = std::move(d_sampler);
    lock.unlock();
    d_finishing.notify_all();
    if (sampler.joinable())
        sampler.join();
    return d_findings;
}

// GNU Radio's own counters would cost a stock block several percent, and miss its sleep.
void flowgraph_watch::sample_stock_blocks()
{
    constexpr std::chrono::milliseconds period(2);
    std::unique_lock lock(d_watching);
    for (auto latest = profile_clock::now();
         !d_finishing.wait_for(lock, period, [&] { return d_finished; });) {
        const auto now = profile_clock::now();
        const double seconds = in_seconds(now - std::exchange(latest, now));
        std::set<gr::block*> seen;
        for (const auto& [ours, around] : d_running)
            for (gr::block* stock : around.stock_blocks)
                if (seen.insert(stock).second && is_at_work(*stock))
                    d_findings.blocks[stock->alias()].busy_seconds += seconds;
    }
}

} // namespace gr::gpudsp
