// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/jittered_pair.h"

namespace gr::gpudsp::emitters {
namespace {

constexpr int beam = 6;
constexpr int probe_pulses = 192;
constexpr float cost_of_miss = 2.2F;
constexpr float cost_of_stray = 5;
constexpr float cost_of_restart = 9;
constexpr int most_steps = 6;
constexpr int stray = 2;

/// One train's timing. Its next pulse is due a period after an anchor, which each pulse
/// draws towards itself: wholly if jitter adds up, and little if it lies about a grid.
struct model {
    double period;
    double spread;
    double pull = 1;
};

using models = std::array<model, 2>;

struct reading {
    std::vector<char> labels;
    double evidence = 0; ///< in nats a pulse, against pulses at random times
};

struct hypothesis {
    std::array<double, 2> anchors;
    float cost;
    char parent;
    char label;
};

/// Keeps the cheapest hypotheses, in order, and of two that differ little only one.
class shortlist
{
public:
    explicit shortlist(const models& both) : d_models(both) {}

    float bar() const
    {
        return count == beam ? items[beam - 1].cost
               : count == 0  ? INFINITY
                             : items[0].cost + 10;
    }

    void offer(const hypothesis& next)
    {
        if (next.cost >= bar())
            return;
        int place = 0;
        while (place < count && !are_twins(items[place], next))
            ++place;
        if (place < count && items[place].cost <= next.cost)
            return;
        if (place == count)
            place = count < beam ? count++ : beam - 1;
        for (; place > 0 && items[place - 1].cost > next.cost; --place)
            items[place] = items[place - 1];
        items[place] = next;
    }

    std::array<hypothesis, beam> items{};
    int count = 0;

private:
    bool are_twins(const hypothesis& one, const hypothesis& other) const
    {
        return std::abs(one.anchors[0] - other.anchors[0]) < 0.3 * d_models[0].spread &&
               std::abs(one.anchors[1] - other.anchors[1]) < 0.3 * d_models[1].spread;
    }

    const models& d_models;
};

/// The likeliest way to deal the pulses out between the trains, by a beam search.
reading deal(const series& times, const models& both, double spacing)
{
    const int count = size_of(times);
    std::vector<std::array<std::array<char, 2>, beam>> trail(count);
    std::array<hypothesis, beam> alive{};
    int living = 1;
    alive[0].anchors.fill(times.front() - 99 * (both[0].period + both[1].period));
    const std::array rates{ 1 / both[0].period, 1 / both[1].period };
    std::array<std::array<double, most_steps + 1>, 2> base{}, weight{};
    for (const int side : { 0, 1 })
        for (int steps = 1; steps <= most_steps; ++steps) {
            const double spread =
                both[side].spread * std::sqrt(1 + both[side].pull * (steps - 1));
            base[side][steps] =
                std::log(2.8 * spread / spacing) + cost_of_miss * (steps - 1);
            weight[side][steps] = 0.5 / (spread * spread);
        }
    reading result;
    for (int index = 0; index < count; ++index) {
        shortlist next(both);
        const double time = times[index];
        for (int from = 0; from < living; ++from) {
            const hypothesis& was = alive[from];
            for (const int side : { 0, 1 }) {
                const model& own = both[side];
                const double gap = time - was.anchors[side];
                const int steps = static_cast<int>(
                    std::clamp(gap * rates[side] + 0.5, 1.0, 1.0 * most_steps));
                const double error = gap - steps * own.period;
                const double cost =
                    base[side][steps] + weight[side][steps] * error * error;
                hypothesis now{ was.anchors, was.cost, static_cast<char>(from),
                                static_cast<char>(side) };
                const bool restarts = cost > cost_of_restart;
                now.cost += restarts ? cost_of_restart : static_cast<float>(cost);
                now.anchors[side] = restarts ? time : time - (1 - own.pull) * error;
                next.offer(now);
            }
            next.offer({ was.anchors, was.cost + cost_of_stray, static_cast<char>(from),
                         stray });
        }
        alive = next.items;
        living = next.count;
        const float least = alive[0].cost;
        result.evidence -= least;
        for (int place = 0; place < living; ++place) {
            alive[place].cost -= least;
            trail[index][place] = { alive[place].parent, alive[place].label };
        }
    }
    result.evidence = result.evidence / count + 1;
    result.labels.resize(count);
    for (int index = count - 1, place = 0; index >= 0; --index) {
        result.labels[index] = trail[index][place][1];
        place = static_cast<unsigned char>(trail[index][place][0]);
    }
    return result;
}

/// The model that fits the pulses which `dealt` gives to one side.
model refitted(
    const series& times, const reading& dealt, int side, model old, double least_spread)
{
    series own;
    for (int index = 0; index < size_of(times); ++index)
        if (dealt.labels[index] == side)
            own.push_back(times[index]);
    double seconds = 0;
    double periods = 0;
    for (const double gap : intervals_of(own))
        if (const double steps = std::rint(gap / old.period); steps >= 1 && steps <= 3) {
            seconds += gap;
            periods += steps;
        }
    if (periods < 4)
        return old;
    model best{ seconds / periods, INFINITY };
    for (const double pull : { 1.0, 0.5, 0.2 }) {
        double anchor = own.front();
        double squares = 0;
        int used = 0;
        for (const double time : own) {
            const double steps = std::rint((time - anchor) / best.period);
            const double error = time - anchor - steps * best.period;
            anchor = steps > 3 ? time : time - (1 - pull) * error;
            if (steps == 1) {
                squares += std::min(error * error, 9 * old.spread * old.spread);
                ++used;
            }
        }
        const double spread = std::max(std::sqrt(squares / used), least_spread);
        if (used > 2 && spread < best.spread)
            best = { best.period, spread, pull };
    }
    return std::isfinite(best.spread) ? best : old;
}

} // namespace

std::optional<std::array<members, 2>> jittered_pair(const series& times, double tick)
{
    const int probed = std::min(size_of(times), probe_pulses);
    const auto first = times.begin() + (size_of(times) - probed) / 2;
    const series probe(first, first + probed);
    const series gaps = intervals_of(probe);
    const double longest = 4 * quantile(gaps, 0.75);
    double spacing = 0;
    for (const double gap : gaps)
        spacing += std::min(gap, longest) / size_of(gaps);
    if (probed < 24 || !(spacing > 0))
        return {};

    struct trial {
        models both;
        double evidence;
    };
    const double least_spread = std::max(0.35 * tick, 2e-3 * spacing);
    const auto improve = [&](trial& guess, const series& some, int rounds) {
        for (int round = 0; round < rounds; ++round) {
            const reading dealt = deal(some, guess.both, spacing);
            guess.evidence = dealt.evidence;
            for (const int side : { 0, 1 })
                guess.both[side] =
                    refitted(some, dealt, side, guess.both[side], least_spread);
        }
    };
    // The two rates must add up to that of all pulses, so only their ratio is unknown.
    std::vector<trial> trials;
    const series glimpse(first, first + std::min(probed, probe_pulses / 3));
    for (const double ratio : { 1.08, 1.25, 1.5, 1.8, 2.2, 2.8, 3.7, 5.0, 8.0 }) {
        const double period = 0.92 * spacing * (1 + 1 / ratio);
        trials.push_back({ { model{ period, 0.09 * period },
                             model{ period * ratio, 0.09 * period * ratio } },
                           0 });
        improve(trials.back(), glimpse, 2);
    }
    const auto rank = [&] {
        std::stable_sort(trials.begin(), trials.end(),
                         [](const auto& left, const auto& right) {
                             return left.evidence > right.evidence;
                         });
    };
    rank();
    if (trials[0].evidence < -0.4)
        return {};
    trials.resize(3);
    for (trial& guess : trials)
        improve(guess, probe, 2);
    rank();
    if (trials[0].evidence < 0.2)
        return {};

    const reading dealt = deal(times, trials[0].both, spacing);
    std::array<members, 2> sides;
    for (int index = 0; index < size_of(times); ++index)
        if (dealt.labels[index] != stray)
            sides[dealt.labels[index]].push_back(index);
    // Noise fills a side too, but thinly.
    for (const int side : { 0, 1 }) {
        const model& own = trials[0].both[side];
        series own_times;
        for (const int place : sides[side])
            own_times.push_back(times[place]);
        if (own.spread > 0.16 * own.period ||
            share_of(intervals_of(own_times), [&](double gap) {
                return std::abs(gap / own.period - 1) < 0.35;
            }) < 0.66)
            sides[side].clear();
    }
    if (sides[0].empty() && sides[1].empty())
        return {};
    return sides;
}

} // namespace gr::gpudsp::emitters
