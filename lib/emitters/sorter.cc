// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/sorter.h"
#include "emitters/grouping.h"

namespace gr::gpudsp::emitters {
namespace {

constexpr std::size_t most_retired = 10'000;

} // namespace

sorter::sorter(const sorting_options& settings, delivery deliver)
    : d_settings(validated(settings)), d_deliver(std::move(deliver))
{
}

void sorter::add(const pdw* words, std::int64_t count)
{
    for (const pdw* word = words; word < words + count; ++word) {
        d_words.push_back(*word);
        d_held.push_back(d_reader.read(*word));
        // The newest are kept: an emitter that starts among them has too few pulses yet.
        if (held() == d_settings.sort_window)
            release(held() - held() / 8);
    }
}

void sorter::release(int count)
{
    if (count == 0)
        return;
    sightings pulses = d_roster.recollection();
    int next = size_of(pulses);
    std::copy_if(d_held.begin(), d_held.end(), std::back_inserter(pulses),
                 [](const sighting& pulse) { return !std::isnan(pulse.time); });
    const auto groups = groups_of(pulses, static_cast<int>(d_settings.min_pulses));
    auto numbers = roster::numbers_for(pulses, groups);
    std::vector<int> group_of(pulses.size(), -1);
    for (int group = 0; group < size_of(groups); ++group)
        for (const int index : groups[group])
            group_of[index] = group;

    std::vector<tally*> tallies(groups.size());
    for (int index = 0; index < count; ++index) {
        pdw& word = d_words[index];
        sighting& pulse = d_held[index];
        word.emitter = 0;
        word.emitter_pri_s = NAN;
        if (std::isnan(pulse.time))
            continue;
        if (const int group = group_of[next++]; group >= 0) {
            if (numbers[group] == 0)
                numbers[group] = d_latest_number = d_latest_number % INT32_MAX + 1;
            if (tallies[group] == nullptr)
                tallies[group] = &d_tallies[numbers[group]];
            word.emitter = pulse.emitter = numbers[group];
            word.emitter_pri_s = tallies[group]->add(pulse, word);
        }
        d_roster.add(pulse);
    }
    for (const std::int32_t number : d_roster.trim())
        retire(number);
    d_deliver(d_words.data(), count);
    d_words.erase(d_words.begin(), d_words.begin() + count);
    d_held.erase(d_held.begin(), d_held.begin() + count);
}

void sorter::retire(std::int32_t number)
{
    emitter_summary summary = d_tallies.extract(number).mapped().summary(number);
    const std::int64_t pulses = summary.pulses;
    d_retired.emplace(pulses, std::move(summary));
    if (d_retired.size() > most_retired)
        d_retired.erase(d_retired.begin());
}

std::vector<emitter_summary> sorter::summaries() const
{
    std::vector<emitter_summary> all;
    all.reserve(d_retired.size() + d_tallies.size());
    for (const auto& [pulses, summary] : d_retired)
        all.push_back(summary);
    for (const auto& [number, sums] : d_tallies)
        all.push_back(sums.summary(number));
    std::sort(all.begin(), all.end(), [](const auto& left, const auto& right) {
        return left.number < right.number;
    });
    return all;
}

} // namespace gr::gpudsp::emitters
