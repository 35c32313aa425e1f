// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/host_fft.h"

#include "compute/device.h"

#include <gnuradio/fft/fft.h>

#include <fftw3.h>

#include <map>
#include <mutex>

namespace gr::gpudsp {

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
    const std::unique_ptr<fftwf_complex, void (*)(void*)> model(
        fftwf_alloc_complex(d_size), fftwf_free);
    d_plan = fftwf_plan_dft_1d(static_cast<int>(d_size), model.get(), model.get(),
                               FFTW_FORWARD, FFTW_ESTIMATE);
    ++resources().fft_plans;
}

void host_fft::transform(cfloat* frames, int64_t count) const
{
    for (int64_t index = 0; index < count; ++index) {
        auto* frame = reinterpret_cast<fftwf_complex*>(frames + index * d_size);
        fftwf_execute_dft(d_plan, frame, frame);
    }
}

} // namespace gr::gpudsp
