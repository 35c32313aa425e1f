// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/host_fft.h"

#include <gnuradio/fft/fft.h>

#include <fftw3.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace gr::gpudsp {
namespace {

struct fftw_deleter {
    void operator()(float* memory) const { fftwf_free(memory); }
};

std::unique_ptr<float, fftw_deleter> aligned_floats(int64_t count)
{
    return std::unique_ptr<float, fftw_deleter>(fftwf_alloc_real(count));
}

fftwf_complex* as_complex(float* parts)
{
    return reinterpret_cast<fftwf_complex*>(parts);
}

} // namespace

const host_fft& host_fft::of(const frame_fft& kind, bool in_place)
{
    // FFTW's planner is not thread-safe, and stock FFT blocks use it too.
    const std::lock_guard lock(gr::fft::planner::mutex());
    static auto* const plans =
        new std::map<std::pair<decltype(kind.key()), bool>, host_fft>;
    return plans->try_emplace({ kind.key(), in_place }, kind, in_place).first->second;
}

// Not gr::fft's classes: they time candidate plans, which stalls a stream for seconds at
// the first long pulse, and they transform only their own buffer.
host_fft::host_fft(const frame_fft& kind, bool in_place) : d_kind(kind)
{
    const int64_t floats = 2 * int64_t{ kind.bins() };
    const auto model = aligned_floats(floats);
    const auto other = aligned_floats(floats);
    float* from = model.get();
    float* to = in_place ? from : other.get();
    if (!kind.real)
        d_plan =
            fftwf_plan_dft_1d(kind.size, as_complex(from), as_complex(to),
                              kind.inverse ? FFTW_BACKWARD : FFTW_FORWARD, FFTW_ESTIMATE);
    else if (kind.inverse)
        d_plan = fftwf_plan_dft_c2r_1d(kind.size, as_complex(from), to, FFTW_ESTIMATE);
    else
        d_plan = fftwf_plan_dft_r2c_1d(kind.size, from, as_complex(to), FFTW_ESTIMATE);
    ++resources().fft_plans;
}

void host_fft::execute(float* from, float* to) const
{
    if (!d_kind.real)
        fftwf_execute_dft(d_plan, as_complex(from), as_complex(to));
    else if (d_kind.inverse)
        fftwf_execute_dft_c2r(d_plan, as_complex(from), to);
    else
        fftwf_execute_dft_r2c(d_plan, from, as_complex(to));
}

// A plan needs the alignment that it was made with, which an odd number of bins breaks.
void host_fft::transform(void* from, void* to, int64_t count) const
{
    const int64_t taken = d_kind.inverse ? 2 * d_kind.bins() : d_kind.floats();
    const int64_t given = d_kind.inverse ? d_kind.floats() : 2 * d_kind.bins();
    const auto spare_from = from == to ? nullptr : aligned_floats(taken);
    const auto spare_to = from == to ? nullptr : aligned_floats(given);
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
