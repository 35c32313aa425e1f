// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/rhythm_list.h"

namespace gr::gpudsp::emitters {
namespace {

constexpr std::size_t most_modes = 16;

double mean_pri(const rhythm& timing) { return timing.seconds / timing.periods; }

bool are_alike(const rhythm& one, const rhythm& other, double tick)
{
    if (one.kind != other.kind || one.kind == pri_pattern::unknown)
        return one.kind == other.kind;
    const double periods = std::min(one.periods, other.periods);
    const double range =
        std::max(one.longest - one.shortest, other.longest - other.shortest);
    double leeway =
        mean_pri(one) * (0.001 + 0.02 / std::sqrt(periods)) + 3 * tick / periods;
    if (one.kind == pri_pattern::jittered)
        leeway += range * (0.05 + 2 / std::sqrt(periods));
    else if (one.levels.empty() || other.levels.empty())
        leeway += range; // a batch may hold only a part of a slow slide
    return std::abs(mean_pri(one) - mean_pri(other)) <= leeway;
}

} // namespace

void rhythm_list::add(const rhythm& batch, int pulses, double tick)
{
    auto known = std::find_if(d_modes.begin(), d_modes.end(), [&](const mode& some) {
        return are_alike(some.timing, batch, tick);
    });
    if (known == d_modes.end()) {
        if (d_modes.size() == most_modes)
            d_modes.pop_back();
        known = d_modes.insert(d_modes.end(), { batch, pulses, 0 });
    } else {
        const rhythm before = known->timing;
        rhythm& timing = known->timing;
        if (pulses >= known->fullest_batch) {
            timing = batch;
            known->fullest_batch = pulses;
        }
        if (timing.levels.empty()) {
            timing.shortest = std::fmin(before.shortest, batch.shortest);
            timing.longest = std::fmax(before.longest, batch.longest);
        }
        timing.periods = before.periods + batch.periods;
        timing.seconds = before.seconds + batch.seconds;
    }
    known->pulses += pulses;
    for (; known != d_modes.begin() && known[-1].pulses < known->pulses; --known)
        std::iter_swap(known - 1, known);
}

void rhythm_list::describe(emitter_summary& summary) const
{
    if (d_modes.empty() || d_modes.front().timing.kind == pri_pattern::unknown)
        return;
    const rhythm& timing = d_modes.front().timing;
    summary.pri_kind = timing.kind;
    summary.pri_s = mean_pri(timing);
    summary.frame_s = timing.frame;
    const bool is_fixed = timing.kind == pri_pattern::fixed;
    summary.pri_levels_s = is_fixed ? series{ summary.pri_s } : timing.levels;
    summary.pri_min_s = is_fixed ? summary.pri_s : timing.shortest;
    summary.pri_max_s = is_fixed ? summary.pri_s : timing.longest;
}

} // namespace gr::gpudsp::emitters
