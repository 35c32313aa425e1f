// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/tile.h"
#include "spectral/continuation.h"

namespace gr::gpudsp {

GPUDSP_STEP cdouble operator+(cdouble a, cdouble b)
{
    return { a.re + b.re, a.im + b.im };
}
GPUDSP_STEP cdouble conjugate(cdouble x) { return { x.re, -x.im }; }

GPUDSP_STEP cdouble operator*(cdouble a, cdouble b)
{
    return { a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re };
}

/// Burg's method, whose predictors are always stable. A team takes a channel.
struct prediction_step {
    prediction_job job;

    template <class Term>
    static GPUDSP_STEP cdouble sum_of(int count, Term term)
    {
        lanes<double> re{};
        lanes<double> im{};
        for (int first = 0; first < count; first += lane_count)
            lanes_from_to(0, count - first, [&](int lane) {
                const cdouble value = term(first + lane);
                re[lane] += value.re;
                im[lane] += value.im;
            });
        const auto add = [](double a, double b) { return a + b; };
        return { fold_lanes(re, add), fold_lanes(im, add) };
    }

    /// In the order in which they lead up to the end. A bad one counts as zero.
    GPUDSP_STEP void read_known(const item_view& samples, cdouble* signal) const
    {
        share_out(job.known, [&](int i) {
            const int64_t index =
                job.backwards ? job.known - 1 - i : samples.end - job.known + i;
            const auto* parts = reinterpret_cast<const float*>(
                samples.address(index, job.parts * int64_t{ sizeof(float) }));
            const cdouble value{ parts[0], job.parts == 2 ? parts[1] : 0 };
            signal[i] = fabs(value.re) + fabs(value.im) < DBL_MAX ? value : cdouble{};
        });
        meet_lanes();
    }

    /// Returns the taps that, from the latest sample back, sum a signal to its error.
    GPUDSP_STEP const cdouble* fit(const cdouble* signal, cdouble* scratch) const
    {
        cdouble* forward = scratch;
        cdouble* backward = forward + job.known;
        const auto taps_of = [&](int order) {
            return backward + job.known + order % 2 * (job.order + 1);
        };
        share_out(job.known, [&](int i) { forward[i] = backward[i] = signal[i]; });
        once([&] { *taps_of(0) = { 1, 0 }; });
        for (int order = 1; order <= job.order; ++order) {
            meet_lanes();
            const int count = job.known - order;
            cdouble* ahead = forward + order;
            const cdouble shared =
                sum_of(count, [&](int i) { return ahead[i] * conjugate(backward[i]); });
            const double power = sum_of(count, [&](int i) {
                                     return ahead[i] * conjugate(ahead[i]) +
                                            backward[i] * conjugate(backward[i]);
                                 }).re;
            const cdouble reflection =
                shared * cdouble{ power < DBL_MIN ? 0 : -2 / power, 0 };
            share_out(count, [&](int i) {
                const cdouble error = ahead[i];
                ahead[i] = error + reflection * backward[i];
                backward[i] = backward[i] + conjugate(reflection) * error;
            });
            const cdouble* before = taps_of(order - 1);
            share_out(order + 1, [&, taps = taps_of(order)](int i) {
                taps[i] = (i < order ? before[i] : cdouble{}) +
                          (i > 0 ? reflection * conjugate(before[order - i]) : cdouble{});
            });
        }
        meet_lanes();
        return taps_of(job.order);
    }

    GPUDSP_STEP void operator()(int64_t channel) const
    {
        cdouble* signal = job.scratch + channel * job.scratch_items();
        read_known(job.samples.of(channel), signal);
        const cdouble* taps = fit(signal, signal + job.known + job.count);
        for (int step = 0; step < job.count; ++step) {
            cdouble* next = signal + job.known + step;
            const cdouble sum =
                sum_of(job.order, [&](int i) { return taps[i + 1] * next[-1 - i]; });
            once([&] {
                *next = { -sum.re, -sum.im };
                float* out =
                    job.predicted + (channel * job.count +
                                     (job.backwards ? job.count - 1 - step : step)) *
                                        job.parts;
                out[job.parts - 1] = static_cast<float>(next->im);
                out[0] = static_cast<float>(next->re);
            });
            meet_lanes();
        }
    }
};

template <class Backend>
void continuation_loops<Backend>::predict(stream& queue,
                                          const prediction_job& job,
                                          int64_t channels)
{
    Backend::teams(queue, 0, channels, prediction_step{ job });
}

} // namespace gr::gpudsp
