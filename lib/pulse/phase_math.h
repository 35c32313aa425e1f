// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A pulse's unwrapped phase, and the parabola that fits it. Phases are in cycles.

#include "compute/float_math.h"
#include "pulse/envelope_math.h"

namespace gr::gpudsp {

/// The pulse between its edges, in cells of one sample or more, about its centre
/// frequency.
struct phase_track {
    const cfloat* cells;
    double* phases;
    int count;
    int cell_size;
    float rise; ///< the half-amplitude crossings, as places among the cells
    float fall;
    float rise_foot; ///< how far the edges reach beyond them
    float fall_foot;
    float level; ///< a cell's mean magnitude
    float noise; ///< the variance that noise gives a phase

    GPUDSP_STEP float step_to(int cell) const
    {
        return static_cast<float>(phases[cell] - phases[cell - 1]);
    }

    GPUDSP_STEP line_fit line_through(int first, int end) const
    {
        return fit_line(first, end, [&](int k) { return phases[k]; });
    }

    /// Whether a misfit, summed over so many free cells, is noise and `slack` cycles RMS.
    GPUDSP_STEP bool explains(double misfit, double free, float slack) const
    {
        const auto cells = static_cast<float>(free);
        return static_cast<float>(misfit) <=
               cells * (noise * (1.1F + 5 * sqrtf(2 / cells)) + slack * slack);
    }
};

/// To within half a cycle of 0.
GPUDSP_STEP float wrapped(float cycles) { return cycles - floorf(cycles + 0.5F); }

/// Averaging lowers the noise, as far as the pulse's band and detail allow.
GPUDSP_STEP int cell_size_for(int samples, float bandwidth, float snr)
{
    const auto size = static_cast<float>(samples);
    const float wanted = greater(size / 256, lesser(size / 24, ceilf(80 / snr)));
    return static_cast<int>(greater(1.0F, lesser(wanted, 1 / (8 * bandwidth))));
}

/// Writes the cells over the body's samples. `centre` is in cycles a sample.
GPUDSP_STEP phase_track track_phase(const pulse_body& body,
                                    double centre,
                                    int cell_size,
                                    double* phases)
{
    cfloat* cells = body.samples + body.first;
    const int count = (body.end - body.first) / cell_size;
    const auto size = static_cast<float>(cell_size);
    if (cell_size > 1) {
        const auto angle = 2 * pi * static_cast<float>(centre);
        const cfloat turn{ cosf(angle), sinf(angle) };
        for (int first = 0; first < count; first += lane_count) {
            lanes<cfloat> sums{};
            for (int k = 0; k < cell_size; ++k)
                each_lane([&](int lane) {
                    sums[lane] = sums[lane] * turn +
                                 cells[lesser(first + lane, count - 1) * cell_size + k];
                });
            lanes_meet();
            each_lane([&](int lane) {
                if (first + lane < count)
                    cells[first + lane] = { sums[lane].re / size, sums[lane].im / size };
            });
        }
        lanes_meet();
    }
    const auto expected =
        static_cast<float>(centre * cell_size - floor(centre * cell_size));
    each_in(1, count, [&](int k) {
        phases[k] = wrapped(cycles_of(cells[k] * conjugate(cells[k - 1])) - expected);
    });
    once([&] { phases[0] = 0; });
    lanes_meet();
    accumulate_in_place(phases, count);

    const float level =
        sum_in(0, count, [&](int k) { return sqrtf(power_of(cells[k])); }) /
        static_cast<float>(count);
    const float origin = static_cast<float>(body.first) + (size - 1) / 2;
    return { cells,
             phases,
             count,
             cell_size,
             (body.rise - origin) / size,
             (body.fall - origin) / size,
             body.rise_foot / size,
             body.fall_foot / size,
             level,
             body.noise / size / (level * level * 4 * pi * pi) };
}

struct phase_parabola {
    double sweep_rate; ///< in cycles a cell, for each cell
    double rate_error; ///< its standard deviation
    double misfit;
    double free; ///< cells, less the three that any parabola fits
};

/// Least squares, which at these SNRs reaches the Cramer-Rao bound, without `margin`
/// cells at either end.
GPUDSP_STEP phase_parabola fit_parabola(const phase_track& track, int margin)
{
    const int end = track.count - margin;
    const double count = end - margin;
    const double middle = (track.count - 1) / 2.0;
    const double spread = (count * count - 1) / 12;
    const auto sums = sums_in<double, 3>(margin, end, [&](int k, auto& term) {
        const double x = k - middle;
        term[0] = track.phases[k];
        term[1] = track.phases[k] * x;
        term[2] = track.phases[k] * (x * x - spread);
    });
    const double weight = count * spread * (count * count - 4) / 15;
    const double mean = sums.values[0] / count;
    const double slope = sums.values[1] / (count * spread);
    const double bend = sums.values[2] / weight;
    const double misfit = sum_in(margin, end, [&](int k) {
        const double x = k - middle;
        const double rest = track.phases[k] - mean - slope * x - bend * (x * x - spread);
        return rest * rest;
    });
    return { 2 * bend,
             2 * sqrt(greater<double>(track.noise, misfit / (count - 3)) / weight),
             misfit, count - 3 };
}

} // namespace gr::gpudsp
