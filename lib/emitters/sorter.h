// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "emitters/roster.h"
#include "emitters/tally.h"
#include <functional>

namespace gr::gpudsp::emitters {

/// Labels a stream of PDWs a window at a time, and hands them to `deliver` in their
/// order. The labels do not depend on how the stream is cut into calls.
class sorter
{
public:
    using delivery = std::function<void(const pdw*, std::int64_t)>;

    sorter(const sorting_options& settings, delivery deliver);

    void add(const pdw* words, std::int64_t count);

    /// Labels and delivers all that it holds. More may follow.
    void flush() { release(held()); }

    int held() const { return size_of(d_words); }

    std::vector<emitter_summary> summaries() const;

private:
    void release(int count);
    void retire(std::int32_t number);

    sorting_options d_settings;
    delivery d_deliver;
    sighting_reader d_reader;
    std::vector<pdw> d_words;
    sightings d_held; ///< one for each word
    roster d_roster;
    std::map<std::int32_t, tally> d_tallies;
    std::multimap<std::int64_t, emitter_summary> d_retired; ///< by their pulses
    std::int32_t d_latest_number = 0;
};

} // namespace gr::gpudsp::emitters
