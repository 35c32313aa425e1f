// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/float_math.h"
#include "compute/tile.h"
#include "spectral/edges.h"
#include "spectral/mask.h"
#include "spectral/median_tiles.h"

namespace gr::gpudsp {

/// A team's tile, from among those that reach `margin_rows` and `margin_columns` of tiles
/// past the job's own.
struct tile_place {
    int channel;
    int frame; ///< the first, counted from the job's
    int bin;
    int64_t time_strip;
    int64_t frequency_strip;

    GPUDSP_STEP tile_place(const mask_job& job,
                           int64_t index,
                           int margin_rows = 0,
                           int margin_columns = 0)
    {
        const uint32_t columns = job.bin_tiles + 2 * margin_columns;
        const uint32_t rows = job.frame_tiles + 2 * margin_rows;
        const uint32_t line = static_cast<uint32_t>(index) / columns;
        channel = static_cast<int>(line / rows);
        const int row = static_cast<int>(line - channel * rows) - margin_rows;
        const int column = static_cast<int>(index - line * columns) - margin_columns;
        frame = row * lane_count;
        bin = column * lane_count;
        time_strip = int64_t{ channel } * job.bin_tiles + column;
        frequency_strip = int64_t{ channel } * job.frame_tiles + row;
    }

    /// Each lane's own frame of the tile, kept within the rows `from` to `to`.
    GPUDSP_STEP lanes<const cfloat*> spectra(const mask_job& job, int from, int to) const
    {
        const item_view view = job.spectra.of(channel);
        return per_lane([&](int lane) {
            const int64_t wanted =
                job.first + frame + lesser(greater(lane, from), to - 1);
            return reinterpret_cast<const cfloat*>(view.address(
                mirrored(wanted, view.end), job.bins * int64_t{ sizeof(cfloat) }));
        });
    }
};

/// Lays the magnitudes out for both medians, with what lies past each edge.
struct spread_step : uses_tiles {
    mask_job job;
    int margin_rows;
    int margin_columns;

    template <class BinOf>
    GPUDSP_STEP void measure(
        lane_tile& tile, const tile_place& place, int from, int to, BinOf bin_of) const
    {
        const auto spectra = place.spectra(job, from, to);
        for (int first = from; first < to; first += loads_in_flight) {
            const cfloat* rows[loads_in_flight];
            GPUDSP_STRAIGHT
            for (int i = 0; i < loads_in_flight; ++i)
                rows[i] = spectra.of(lesser(first + i, to - 1));
            lanes_apart([&](int lane) {
                cfloat values[loads_in_flight];
                GPUDSP_STRAIGHT
                for (int i = 0; i < loads_in_flight; ++i)
                    values[i] = read_only(rows[i] + bin_of(lane));
                GPUDSP_STRAIGHT
                for (int i = 0; i < loads_in_flight; ++i)
                    tile.at[lesser(first + i, to - 1)][lane] =
                        same_bits<int>(magnitude_of(values[i]));
            });
        }
    }

    GPUDSP_STEP void operator()(int64_t index) const
    {
        GPUDSP_TEAM_TILES(tiles, 1);
        lane_tile& tile = tiles[0];
        const tile_place place(job, index, margin_rows, margin_columns);
        const bool for_time = place.bin >= 0 && place.bin < job.bins;
        const bool for_frequency = place.frame >= 0 && place.frame < job.count;
        const int frames_past = for_time ? job.along_time.length / 2 : 0;
        const int bins_past = job.along_frequency.length / 2;
        const int from = greater(0, -frames_past - place.frame);
        const int to = lesser(lane_count, job.count + frames_past - place.frame);
        if (from >= to || place.bin >= job.bins + bins_past)
            return;

        if (place.bin >= 0 && place.bin + lane_count <= job.bins) {
            measure(tile, place, from, to, [&](int lane) { return place.bin + lane; });
        } else {
            const auto bins = per_lane([&](int lane) {
                return job.wraps ? wrapped(place.bin + lane, job.bins)
                                 : mirrored(place.bin + lane, job.bins);
            });
            measure(tile, place, from, to, [&](int lane) { return bins[lane]; });
        }
        meet_lanes();

        if (for_time) {
            int* out =
                job.along_time.in_row(place.time_strip, place.frame + frames_past + from);
            for (int row = from; row < to; ++row, out += lane_count)
                lanes_apart([&](int lane) { out[lane] = tile.at[row][lane]; });
        }
        if (for_frequency) {
            const int first = greater(0, -bins_past - place.bin);
            const int end = lesser(lane_count, job.bins + bins_past - place.bin);
            int* out = job.along_frequency.in_row(place.frequency_strip,
                                                  place.bin + bins_past + first);
            for (int column = first; column < end; ++column, out += lane_count)
                lanes_apart([&](int lane) { out[lane] = tile.at[lane][column]; });
        }
    }
};

enum class mask_shape { square, any_power, hard };

/// own^p / (own^p + other^p), worked out from the ratio so that no power overflows.
template <mask_shape Shape>
GPUDSP_STEP float mask_of(float own, float other, float power, float where_both_vanish)
{
    if constexpr (Shape == mask_shape::hard) {
        return own > other ? 1 : 0;
    } else {
        const float larger = greater(own, other);
        const float ratio = lesser(own, other) / larger;
        const float term =
            Shape == mask_shape::square ? ratio * ratio : fraction_to_the(ratio, power);
        const float mask = choose(own >= other, 1, term) / (1 + term);
        return choose(larger < FLT_MIN, where_both_vanish, mask);
    }
}

struct apply_step : uses_tiles {
    mask_job job;

    /// One row of a tile.
    template <mask_shape Shape>
    GPUDSP_STEP void write_row(int64_t at,
                               int width,
                               const lanes<cfloat>& spectrum,
                               const lanes<float>& steady,
                               const lanes<float>& sudden) const
    {
        const mask_rule rule = job.rule;
        const bool no_margins = rule.harmonic_margin == 1 && rule.percussive_margin == 1;
        const float tie = no_margins ? 0.5F : 0;
        const bool with_residual = job.parts[mask_output::residual] != nullptr;
        const auto write_part = [&](int part, auto mask) {
            if (job.parts[part] != nullptr)
                lanes_from_to(0, width, [&, out = job.parts[part] + at](int lane) {
                    write(out + lane, { spectrum[lane].re * mask(lane),
                                        spectrum[lane].im * mask(lane) });
                });
        };

        lanes<float> harmonic;
        lanes<float> percussive;
        if (with_residual || job.parts[mask_output::harmonic] != nullptr)
            lanes_apart([&](int lane) {
                harmonic[lane] = mask_of<Shape>(
                    steady[lane], sudden[lane] * rule.harmonic_margin, rule.power, tie);
            });
        if (with_residual || job.parts[mask_output::percussive] != nullptr)
            lanes_apart([&](int lane) {
                percussive[lane] = mask_of<Shape>(
                    sudden[lane], steady[lane] * rule.percussive_margin, rule.power, tie);
            });
        write_part(mask_output::harmonic, [&](int lane) { return harmonic[lane]; });
        write_part(mask_output::percussive, [&](int lane) { return percussive[lane]; });
        // Soft masks without margins leave nothing but rounding errors.
        const float left = no_margins && Shape != mask_shape::hard ? 0 : 1;
        write_part(mask_output::residual, [&](int lane) {
            return left * (1 - harmonic[lane] - percussive[lane]);
        });

        if (job.medians[0] != nullptr)
            lanes_from_to(0, width,
                          [&](int lane) { job.medians[0][at + lane] = steady[lane]; });
        if (job.medians[1] != nullptr)
            lanes_from_to(0, width,
                          [&](int lane) { job.medians[1][at + lane] = sudden[lane]; });
    }

    template <mask_shape Shape>
    GPUDSP_STEP void write_rows(const tile_place& place,
                                int width,
                                int height,
                                const lane_tile* medians) const
    {
        const auto spectra = place.spectra(job, 0, height);
        const int64_t corner = place.channel * job.out_stride +
                               int64_t{ place.frame } * job.bins + place.bin;
        for (int first = 0; first < height; first += loads_in_flight) {
            lanes<cfloat> spectrum[loads_in_flight];
            GPUDSP_STRAIGHT
            for (int i = 0; i < loads_in_flight; ++i) {
                const cfloat* from = spectra.of(first + i) + place.bin;
                if (job.gives_masks)
                    lanes_apart([&](int lane) { write(&spectrum[i][lane], { 1, 0 }); });
                else
                    lanes_from_to(0, width, [&](int lane) {
                        write(&spectrum[i][lane], read_only(from + lane));
                    });
            }
            GPUDSP_STRAIGHT
            for (int i = 0; i < loads_in_flight; ++i) {
                const int row = first + i;
                if (row < height)
                    write_row<Shape>(
                        corner + int64_t{ row } * job.bins, width, spectrum[i],
                        per_lane([&](int lane) {
                            return same_bits<float>(medians[0].at[row][lane]);
                        }),
                        per_lane([&](int lane) {
                            return same_bits<float>(medians[1].at[lane][row]);
                        }));
            }
        }
    }

    GPUDSP_STEP void operator()(int64_t index) const
    {
        GPUDSP_TEAM_TILES(medians, 2);
        const tile_place place(job, index);
        const int width = lesser(lane_count, job.bins - place.bin);
        const int height = lesser(lane_count, job.count - place.frame);

        GPUDSP_ROLLED
        for (int axis = 0; axis < 2; ++axis) {
            const bool in_time = axis == 0;
            median::fill_tile(in_time ? job.along_time : job.along_frequency,
                              in_time ? place.time_strip : place.frequency_strip,
                              in_time ? place.frame : place.bin, in_time ? height : width,
                              medians[axis]);
        }
        meet_lanes();

        if (job.rule.power == 2)
            write_rows<mask_shape::square>(place, width, height, medians);
        else if (job.rule.power > FLT_MAX)
            write_rows<mask_shape::hard>(place, width, height, medians);
        else
            write_rows<mask_shape::any_power>(place, width, height, medians);
    }
};

template <class Backend>
void mask_loops<Backend>::spread_magnitudes(stream& queue, const mask_job& job)
{
    const auto rows = static_cast<int>(ceil_div(job.along_time.length / 2, lane_count));
    const auto columns =
        static_cast<int>(ceil_div(job.along_frequency.length / 2, lane_count));
    const int64_t tiles = int64_t{ job.channels } * (job.frame_tiles + 2 * rows) *
                          (job.bin_tiles + 2 * columns);
    Backend::teams(queue, 0, tiles, spread_step{ {}, job, rows, columns });
}

template <class Backend>
void mask_loops<Backend>::apply(stream& queue, const mask_job& job)
{
    const int64_t tiles = int64_t{ job.channels } * job.frame_tiles * job.bin_tiles;
    Backend::teams(queue, 0, tiles, apply_step{ {}, job });
}

} // namespace gr::gpudsp
