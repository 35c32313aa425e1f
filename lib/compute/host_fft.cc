// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/host_fft.h"

#include <gnuradio/fft/fft.h>

#include <fftw3.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace gr::gpudsp {
namespace {

auto aligned_floats(int64_t count)
{
    return std::unique_ptr<float, void (*)(void*)>(fftwf_alloc_real(count), fftwf_free);
}

fftwf_complex* as_complex(float* parts)
{
    return reinterpret_cast<fftwf_complex*>(parts);
}

} // namespace

const host_fft& host_fft::of_order(int order)
{
    // FFTW's planner is not thread-safe, and stock FFT blocks use it too.
    const std::lock_guard lock(gr::fft::planner::mutex());
    static auto* const plans = new std::map<int, host_fft>;
    if (const auto found = plans->find(order); found != plans->end())
        return found->second;
    return plans->emplace(order, host_fft(order)).first->second;
}

// Not gr::fft's classes: they time candidate plans, which stalls a stream for seconds at
// the first long pulse, and they transform only their own buffer.
host_fft::host_fft(int order) : d_size(int64_t{ 1 } << order)
{
    const auto model = aligned_floats(2 * d_size);
    d_plan = fftwf_plan_dft_1d(static_cast<int>(d_size), as_complex(model.get()),
                               as_complex(model.get()), FFTW_FORWARD, FFTW_ESTIMATE);
    ++resources().fft_plans;
}

void host_fft::transform(cfloat* frames, int64_t count) const
{
    for (int64_t index = 0; index < count; ++index) {
        auto* frame = reinterpret_cast<fftwf_complex*>(frames + index * d_size);
        fftwf_execute_dft(d_plan, frame, frame);
    }
}

const host_frame_fft& host_frame_fft::of(const frame_fft& kind)
{
    const std::lock_guard lock(gr::fft::planner::mutex());
    static auto* const plans = new std::map<decltype(kind.key()), host_frame_fft>;
    return plans->try_emplace(kind.key(), kind).first->second;
}

host_frame_fft::host_frame_fft(const frame_fft& kind) : d_kind(kind)
{
    const auto from = aligned_floats(2 * kind.bins());
    const auto to = aligned_floats(2 * kind.bins());
    if (!kind.real)
        d_plan =
            fftwf_plan_dft_1d(kind.size, as_complex(from.get()), as_complex(to.get()),
                              kind.inverse ? FFTW_BACKWARD : FFTW_FORWARD, FFTW_ESTIMATE);
    else if (kind.inverse)
        d_plan = fftwf_plan_dft_c2r_1d(kind.size, as_complex(from.get()), to.get(),
                                       FFTW_ESTIMATE);
    else
        d_plan = fftwf_plan_dft_r2c_1d(kind.size, from.get(), as_complex(to.get()),
                                       FFTW_ESTIMATE);
    ++resources().fft_plans;
}

void host_frame_fft::execute(float* from, float* to) const
{
    if (!d_kind.real)
        fftwf_execute_dft(d_plan, as_complex(from), as_complex(to));
    else if (d_kind.inverse)
        fftwf_execute_dft_c2r(d_plan, as_complex(from), to);
    else
        fftwf_execute_dft_r2c(d_plan, from, as_complex(to));
}

// A plan needs the alignment that it was made with, which an odd number of bins breaks.
void host_frame_fft::transform(void* from, void* to, int64_t count) const
{
    const int64_t taken = d_kind.inverse ? 2 * d_kind.bins() : d_kind.floats();
    const int64_t given = d_kind.inverse ? d_kind.floats() : 2 * d_kind.bins();
    const auto spare_from = aligned_floats(taken);
    const auto spare_to = aligned_floats(given);
    for (int64_t index = 0; index < count; ++index) {
        float* source = static_cast<float*>(from) + index * taken;
        float* target = static_cast<float*>(to) + index * given;
        if (fftwf_alignment_of(source) != 0) {
            std::copy_n(source, taken, spare_from.get());
            source = spare_from.get();
        }
        if (fftwf_alignment_of(target) == 0) {
            execute(source, target);
        } else {
            execute(source, spare_to.get());
            std::copy_n(spare_to.get(), given, target);
        }
    }
}

} // namespace gr::gpudsp
