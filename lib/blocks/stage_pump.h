// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "blocks/block_runtime.h"
#include "spectral/stage.h"

#include <map>

namespace gr::gpudsp {

/// Runs a stage between a block's ports, with all of its outputs in step.
class stage_pump
{
public:
    /// What a block makes of tags. Offsets count from each stream's start.
    class tag_handler
    {
    public:
        /// Sees the tags of the items that are about to be pushed.
        virtual void inspect(const std::vector<gr::tag_t>& /*tags*/) {}

        /// After the push, and before its output is sent, makes them tags of the output.
        virtual void retag(std::vector<gr::tag_t>& /*tags*/) {}

    protected:
        ~tag_handler() = default;
    };

    stage_pump(block_runtime& runtime, stage& engine, tag_handler& handler);

    void begin_stream();
    void meet_neighbours();
    block::progress step();

    /// Items pushed, and items that they have given.
    int64_t taken() const { return d_taken; }
    int64_t made() const { return d_made; }

    /// For retag(): drops what lies past `length`.
    void cut_at(int64_t length) { d_made = std::clamp(length, d_sent, d_made); }

private:
    /// Throws if the input can never come.
    block::progress starve();
    bool push(int64_t room);
    void send(int64_t count);

    block_runtime& d_runtime;
    stage& d_stage;
    tag_handler& d_handler;
    std::vector<int> d_wanted;
    std::multimap<uint64_t, gr::tag_t> d_tags;
    int64_t d_taken = 0;
    int64_t d_made = 0;
    int64_t d_sent = 0;
    staging::clock::time_point d_next_look;
    std::optional<staging::clock::time_point> d_stuck_since;

    std::vector<int> d_filled; ///< the outputs that the latest push wrote

    // Output that the rings had no room for, as when a stream's end releases it all.
    std::deque<buffer<char>> d_spills;
    int64_t d_spilled_from = 0;
};

/// A block that is a stage_pump and little else.
template <class Interface, class Stage>
class stage_block : public Interface, private stage_pump::tag_handler
{
protected:
    /// The stage is made from the block's stream and `settings`.
    template <class... Settings>
    stage_block(const std::string& name,
                const block_layout& layout,
                const Settings&... settings)
        : Interface(name, layout),
          d_stage(this->runtime().queue(), settings...),
          d_pump(this->runtime(), d_stage, *this)
    {
    }

    void begin_stream() override { d_pump.begin_stream(); }
    void meet_neighbours() override { d_pump.meet_neighbours(); }
    block::progress step() override { return d_pump.step(); }

    Stage d_stage;
    stage_pump d_pump;
};

} // namespace gr::gpudsp
