// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/sorter.h"
#include <array>

namespace gr::gpudsp {

std::string_view pri_pattern_name(pri_pattern kind)
{
    constexpr std::array<std::string_view, 5> names{ "", "fixed", "staggered", "jittered",
                                                     "sliding" };
    return names.at(static_cast<std::size_t>(kind));
}

std::vector<emitter_summary>
sort_into_emitters(pdw* words, std::int64_t count, const sorting_options& settings)
{
    pdw* next = words;
    emitters::sorter engine(settings, [&](const pdw* labelled, std::int64_t ready) {
        next = std::copy_n(labelled, ready, next);
    });
    engine.add(words, count);
    engine.flush();
    return engine.summaries();
}

std::vector<emitter_summary> summarise_emitters(const pdw* words, std::int64_t count)
{
    emitters::sighting_reader reader;
    std::map<std::int32_t, emitters::tally> tallies;
    for (const pdw* word = words; word < words + count; ++word) {
        const emitters::sighting pulse = reader.read(*word);
        if (word->emitter > 0)
            tallies[word->emitter].add(pulse, *word);
    }
    std::vector<emitter_summary> summaries;
    summaries.reserve(tallies.size());
    for (const auto& [number, sums] : tallies)
        summaries.push_back(sums.summary(number));
    return summaries;
}

} // namespace gr::gpudsp
