// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/stage_pump.h"

#include "blocks/deadlock.h"

#include <gnuradio/gpudsp/errors.h>

#include <fmt/format.h>

#include <algorithm>
#include <climits>

namespace gr::gpudsp {

stage_pump::stage_pump(block_runtime& runtime, stage& engine, tag_handler& handler)
    : d_runtime(runtime), d_stage(engine), d_handler(handler)
{
    while (d_spills.size() < stage_outputs().size())
        d_spills.emplace_back(runtime.queue());
}

void stage_pump::begin_stream()
{
    d_stage.reset(1);
    d_tags.clear();
    d_taken = d_made = d_sent = 0;
}

void stage_pump::meet_neighbours()
{
    d_runtime.input(0).gather_stock_calls();
    d_stuck_since.reset();
    d_wanted.clear();
    for (int port = 0; d_runtime.has_output(port); ++port)
        if (d_runtime.output(port).is_wanted())
            d_wanted.push_back(port);
}

block::progress stage_pump::step()
{
    if (d_sent == d_made && d_stage.finished())
        return block::progress::finished;
    int64_t room = INT_MAX;
    for (const int port : d_wanted)
        room = std::min(room, d_runtime.output(port).room());
    if (d_sent == d_made) {
        if (!push(room))
            return starve();
        d_stuck_since.reset();
        return block::progress::made;
    }

    const int64_t count = std::min(room, d_made - d_sent);
    for (const int port : d_filled) {
        output_port& out = d_runtime.output(port);
        const int64_t bytes = out.item_bytes();
        d_runtime.queue().copy(out.claim<char>(count),
                               d_spills[port].data() + (d_sent - d_spilled_from) * bytes,
                               count * bytes);
    }
    send(count);
    return block::progress::made;
}

block::progress stage_pump::starve()
{
    constexpr std::chrono::seconds patience(2);
    const auto now = staging::clock::now();
    if (now < d_next_look)
        return block::progress::waiting;
    d_next_look = now + std::chrono::milliseconds(200);
    const auto fork = find_full_fork(d_runtime.owner());
    if (!fork)
        d_stuck_since.reset();
    else if (!d_stuck_since)
        d_stuck_since = now;
    else if (now - *d_stuck_since > patience)
        throw parameter_error(fmt::format("the flowgraph is stuck: {0} feeds a block "
                                          "both through {1} and round it, and its "
                                          "buffer is shorter than the look-ahead, "
                                          "fft_size + kernel / 2 * hop samples. Set "
                                          "min_output_buffer on {0} to three times that, "
                                          "or on a Copy block in the other branch",
                                          fork->alias(), d_runtime.owner().name()));
    return block::progress::waiting;
}

bool stage_pump::push(int64_t room)
{
    const stage_pace pace = d_stage.pace();
    input_port& in = d_runtime.input(0);
    const auto items =
        in.peek(std::clamp<int64_t>(room * pace.taken / pace.given, 1, pace.batch));
    if (items.count == 0 && !items.last)
        return false;

    auto tags = in.peek_tags(items.count);
    for (auto& tag : tags)
        tag.offset += d_taken;
    d_handler.inspect(tags);

    // The end gets a call of its own, so that the stage knows all that the tags say.
    const bool last = items.count == 0;
    const int64_t count = d_stage.output_count(items.count, last);
    stage_outputs outputs{};
    for (const int port : d_wanted) {
        output_port& out = d_runtime.output(port);
        outputs[port] = count <= room ? out.claim<char>(count)
                                      : d_spills[port].reserve(count * out.item_bytes());
    }
    d_stage.push(items.data, items.count, last, outputs);
    d_filled = d_wanted;
    d_spilled_from = d_made;
    d_made += count;

    in.consume(items.count);
    d_taken += items.count;
    d_handler.retag(tags);
    for (const auto& tag : tags)
        d_tags.emplace(tag.offset, tag);
    if (count <= room)
        send(d_made - d_sent);
    return true;
}

void stage_pump::send(int64_t count)
{
    const auto end = d_tags.lower_bound(d_sent + count);
    std::vector<gr::tag_t> tags;
    for (auto entry = d_tags.begin(); entry != end; ++entry) {
        tags.push_back(entry->second);
        tags.back().offset -= d_sent;
    }
    d_tags.erase(d_tags.begin(), end);
    for (const int port : d_filled)
        d_runtime.output(port).produce(count, tags);
    d_sent += count;
}

} // namespace gr::gpudsp
