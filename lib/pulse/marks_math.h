// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Marks each sample as set, kept or a break; see run_state.
//
// A fixed threshold judges each sample alone. One that follows the floor takes two
// passes: the first finds segments of active cells and their levels, and the second cuts
// each segment that reaches the threshold at half of its own amplitude.

#include "compute/lanes.h"
#include "pulse/detector_job.h"

namespace gr::gpudsp {

/// The powers of one block's samples, a cell to a lane, and 0 outside the stream.
/// Each back end defines it for its reader, with these members:
///
///     block_powers(reader, first sample, dc, whether to apply sound_power())
///     float peak()
///     lanes<float> cell_means()
///     lanes<float> sample(k)                           each cell's kth power
///     lanes<uint32_t> at_least(lanes<float> levels)    a bit for each sample
template <class Reader>
class block_powers;

/// The power about `dc`, or 0 for a sample that is NaN, infinite or padding.
GPUDSP_STEP float sound_power(cfloat sample, cfloat dc)
{
    const float power = power_of(sample - dc);
    return is_finite_power(power) && (sample.re != 0 || sample.im != 0) ? power : 0;
}

GPUDSP_STEP float cell_mean(const float* p)
{
    return (((p[0] + p[1]) + (p[2] + p[3])) + ((p[4] + p[5]) + (p[6] + p[7]))) *
           (1.0F / cell_samples);
}

GPUDSP_STEP void store_bits(const detector_job& job,
                            std::uint8_t* mask,
                            int64_t block,
                            const lanes<uint32_t>& bits)
{
    std::uint8_t* cells = mask + (block * block_samples - job.origin) / cell_samples;
    each_lane([&](int lane) { cells[lane] = static_cast<std::uint8_t>(bits[lane]); });
}

GPUDSP_STEP block_marks& marks_of(const detector_job& job, int64_t block)
{
    return job.marks[block - job.origin / block_samples];
}

template <class Reader>
GPUDSP_STEP void mark_fixed(const detector_job& job, const Reader& reader, int64_t block)
{
    const block_powers<Reader> powers(reader, block * block_samples, {}, false);
    const float peak = powers.peak();
    const bool marked = peak >= job.rules.off_power;
    once([&] { marks_of(job, block) = { peak, marked ? 1U : 0U }; });
    if (!marked)
        return;
    const auto store = [&](std::uint8_t* mask, float level) {
        store_bits(job, mask, block,
                   powers.at_least(per_lane([&](int) { return level; })));
    };
    store(job.set, job.rules.on_power);
    if (job.keep != job.set)
        store(job.keep, job.rules.off_power);
}

/// The floor as thresholds use it: above zero even in digital silence.
GPUDSP_STEP float working_floor(const noise_floor& floor)
{
    return greater(floor.power * floor.margin, 1e-30F);
}

/// In samples. Anything longer can be a pulse.
constexpr int longest_spike = 3;

/// A block's cells, set against the floor.
template <class Reader>
struct block_cells {
    static constexpr lane_mask cell_before = 0x00ff;
    static constexpr lane_mask cell_after = 0xff00;
    static constexpr int last_lane = lane_count - 1;

    block_powers<Reader> powers;
    lane_mask active;
    lanes<float>
        halo; ///< powers in the cells on either side, where the block's are active
    lanes<float> levels; ///< each cell's mean with its stronger neighbour
    lanes<float>
        lasting{}; ///< the highest power in or beside each cell that outlasts a spike

    GPUDSP_STEP block_cells(const detector_job& job,
                            const Reader& reader,
                            int64_t block,
                            const noise_floor& floor)
        : powers(reader, block * block_samples, floor.dc, true)
    {
        const auto means = powers.cell_means();
        const float off = working_floor(floor) * job.rules.off_power;
        active = lanes_where([&](int i) { return means[i] >= off; });

        const lane_mask wanted = (has_lane(active, 0) ? cell_before : 0) |
                                 (has_lane(active, last_lane) ? cell_after : 0);
        float before = 0;
        float after = 0;
        halo = {};
        if (wanted != 0) {
            halo = per_lane([&](int i) {
                const int64_t index = block * block_samples - cell_samples + i +
                                      (i < cell_samples ? 0 : block_samples);
                if (!has_lane(wanted, i) || !reader.view.holds(index))
                    return 0.0F;
                return sound_power(reader.at(index), floor.dc);
            });
            before = mean_over(cell_before, [&](int i) { return halo[i]; });
            after = mean_over(cell_after, [&](int i) { return halo[i]; });
        }
        const auto earlier = from_lane_before(means, before);
        const auto later = from_lane_after(means, after);
        levels = per_lane(
            [&](int i) { return (means[i] + greater(earlier[i], later[i])) / 2; });
        if (active != 0 && job.rules.min_width > longest_spike)
            discount_spikes();
    }

    /// A spike that set the level would lift the cut above the pulse that it lies on.
    GPUDSP_STEP void discount_spikes()
    {
        GPUDSP_UNROLL
        for (int k = 0; k < cell_samples; ++k) {
            const int end = k + longest_spike;
            const auto first = powers.sample(k);
            const auto last =
                end < cell_samples
                    ? powers.sample(end)
                    : from_lane_after(powers.sample(end - cell_samples), halo.of(end));
            each_lane([&](int i) {
                lasting[i] = greater(lasting[i], lesser(first[i], last[i]));
            });
        }
        const auto earlier = from_lane_before(lasting, 0.0F);
        const auto later = from_lane_after(lasting, 0.0F);
        each_lane([&](int i) {
            lasting[i] = greater(lasting[i], greater(earlier[i], later[i]));
            levels[i] = lesser(levels[i], lasting[i]);
        });
    }

    GPUDSP_STEP float level_in(lane_mask cells) const
    {
        return cells == 0 ? 0 : greatest_over(cells, [&](int i) { return levels[i]; });
    }
};

template <class Reader>
GPUDSP_STEP void
summarise_block(const detector_job& job, const Reader& reader, int64_t block)
{
    const block_cells<Reader> cells(job, reader, block,
                                    job.floors[block / blocks_per_frame]);
    lane_mask head = 0;
    lane_mask tail = 0;
    for (lane_mask rest = cells.active; rest != 0; rest &= ~tail) {
        tail = lowest_run(rest);
        head |= has_lane(tail, 0) ? tail : 0;
    }
    const block_summary summary{
        cells.level_in(head), cells.level_in(has_lane(tail, lane_count - 1) ? tail : 0),
        cells.level_in(all_lanes), cells.active
    };
    once([&] { job.summaries[block] = summary; });
}

/// The level, up to a frame away, of the segment that leaves `block` in `direction`.
GPUDSP_STEP float level_beyond(const detector_job& job, int64_t block, int direction)
{
    const int64_t blocks = ceil_div(job.samples.end, block_samples);
    float level = 0;
    for (int steps = 0; steps < blocks_per_frame; ++steps) {
        block += direction;
        if (block < 0 || block >= blocks)
            break;
        const block_summary next = job.summaries[block];
        level = greater(level, direction > 0 ? next.head : next.tail);
        if (next.active != all_lanes)
            break;
    }
    return level;
}

/// Each sample's bit by a vote among the `reach` samples on either side. This removes
/// blips and holes of up to `reach` samples and leaves clean edges where they are.
/// `window` holds the cell before, the cell itself and the cell after.
GPUDSP_STEP uint32_t majority(uint32_t window, int reach)
{
    if (window == 0 || window == 0xffffff)
        return window & 0xff;
    const uint32_t voters = (2U << (2 * reach)) - 1;
    uint32_t bits = 0;
    GPUDSP_UNROLL
    for (int k = 0; k < cell_samples; ++k)
        if (count_bits((window >> (cell_samples + k - reach)) & voters) > reach)
            bits |= 1U << k;
    return bits;
}

template <class Reader>
GPUDSP_STEP void cut_block(const detector_job& job,
                           const Reader& reader,
                           int64_t block,
                           float level_before,
                           float level_after)
{
    using cells_type = block_cells<Reader>;
    const noise_floor floor = job.floors[block / blocks_per_frame];
    const float noise = working_floor(floor);
    const cells_type cells(job, reader, block, floor);

    auto top = per_lane([](int) { return INFINITY; });
    for (lane_mask rest = cells.active; rest != 0;) {
        const lane_mask segment = lowest_run(rest);
        rest &= ~segment;
        float level = cells.level_in(segment);
        if (has_lane(segment, 0))
            level = greater(level, level_before);
        if (has_lane(segment, cells_type::last_lane))
            level = greater(level, level_after);
        if (level >= noise * job.rules.on_power)
            top = masked(~segment, level, [&](int i) { return top[i]; });
    }

    // Below 14 dB single samples cross half amplitude often, so the vote is wider.
    constexpr float clean_snr = 25;
    const int clean_reach =
        static_cast<int>(lesser<int64_t>(longest_spike, job.rules.min_width - 1));
    const auto store = [&](std::uint8_t* mask, const lanes<float>& limits) {
        const auto own = cells.powers.at_least(limits);
        const float first = limits.of(0);
        const float last = limits.of(cells_type::last_lane);
        const lane_mask halo = lanes_where(
            [&](int i) { return cells.halo[i] >= (i < cell_samples ? first : last); });
        const auto before = from_lane_before(own, halo & cells_type::cell_before);
        const auto after = from_lane_after(own, halo >> cell_samples);
        store_bits(job, mask, block, per_lane([&](int i) {
                       return majority(before[i] | own[i] << 8 | after[i] << 16,
                                       greater(top[i], cells.lasting[i]) >=
                                               noise * clean_snr
                                           ? clean_reach
                                           : 7);
                   }));
    };
    // Edges lie at -6 dB. A dip parts two pulses only at -10 dB, or near the floor.
    store(job.set, per_lane([&](int i) { return top[i] / 4; }));
    store(job.keep, per_lane([&](int i) {
              return lesser(top[i] / 4, greater(top[i] / 10, 2 * noise));
          }));
}

template <class Reader>
GPUDSP_STEP void cut_frame(const detector_job& job, const Reader& reader, int64_t frame)
{
    const int64_t first = frame * blocks_per_frame;
    const int64_t blocks = ceil_div(job.samples.end, block_samples);
    const float on = working_floor(job.floors[frame]) * job.rules.on_power;
    lanes<float> before{};
    lanes<float> after{};
    lane_mask marked = lanes_where([&](int i) {
        if (first + i >= blocks)
            return false;
        const block_summary own = job.summaries[first + i];
        if (has_lane(own.active, 0))
            before[i] = level_beyond(job, first + i, -1);
        if (has_lane(own.active, lane_count - 1))
            after[i] = level_beyond(job, first + i, 1);
        const bool reaches = greater(own.peak, greater(before[i], after[i])) >= on;
        marks_of(job, first + i) = { own.peak, reaches ? 1U : 0U };
        return reaches;
    });
    for (; marked != 0; marked &= marked - 1) {
        const int lane = lowest_bit(marked);
        cut_block(job, reader, first + lane, before.of(lane), after.of(lane));
    }
}

} // namespace gr::gpudsp
