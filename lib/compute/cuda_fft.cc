// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/cuda_fft.h"

#include "compute/cuda_stream.h"
#include "compute/metered_call.h"

#include <gnuradio/gpudsp/errors.h>

#include <cufft.h>
#include <fmt/format.h>

#include <map>
#include <mutex>
#include <vector>

namespace gr::gpudsp {
namespace {

void check_cufft(cufftResult status, const char* doing)
{
    if (status == CUFFT_SUCCESS)
        return;
    // cuFFT has no text for its codes, but a fault of the GPU beneath it has.
    check_cuda(status == CUFFT_ALLOC_FAILED ? cudaErrorMemoryAllocation
                                            : cudaGetLastError(),
               doing);
    throw device_error(
        fmt::format("cuFFT failed while {} (cufftResult {}); run again, check that it is "
                    "from the toolkit that gpudsp was built with, or use the device cpu",
                    doing, static_cast<int>(status)));
}

struct plan {
    cufftHandle handle;
    int64_t batch;
    std::size_t work_bytes;
};

// A plan holds its stream and work area, so launches must not interleave.
std::mutex launching;

plan make_plan(int size, cufftType type, int64_t batch)
{
    const device_wait setting_up(device_wait::purpose::setup);
    plan made{ 0, batch, 0 };
    check_cufft(cufftCreate(&made.handle), "planning");
    check_cufft(cufftSetAutoAllocation(made.handle, 0), "planning");
    check_cufft(cufftMakePlan1d(made.handle, size, type, static_cast<int>(batch),
                                &made.work_bytes),
                "planning");
    // Planning uploads its tables on the default stream, which ours do not wait for.
    check_cuda(cudaStreamSynchronize(cudaStreamLegacy), "planning an FFT");
    ++resources().fft_plans;
    return made;
}

/// Largest first, and all at once, so that a change of pulse rate plans nothing.
std::vector<plan> make_ladder(int order)
{
    std::vector<plan> ladder;
    for (int64_t points = cuda_fft::most_points; points >= cuda_fft::least_points;
         points /= 4) {
        ladder.push_back(
            make_plan(1 << order, CUFFT_C2C, std::max<int64_t>(points >> order, 1)));
        if (ladder.back().batch == 1)
            break;
    }
    return ladder;
}

} // namespace

int64_t cuda_fft::room_for(int64_t points)
{
    int64_t room = least_points;
    while (room < points)
        room *= 4;
    return room;
}

void cuda_fft::attach(int plan, std::size_t work_bytes, cudaStream_t active)
{
    char* work = d_work.reserve(static_cast<int64_t>(work_bytes) + 1);
    metered_call::before_work(d_stream); // planning has paused the stream's timing
    check_cufft(cufftSetStream(plan, active), "launching");
    check_cufft(cufftSetWorkArea(plan, work), "launching");
}

void cuda_fft::transform(cfloat* frames, int order, int64_t count)
{
    static auto* const ladders = new std::map<std::pair<int, int>, std::vector<plan>>;
    const std::lock_guard lock(launching);
    const active_stream active(d_stream);

    auto& ladder = (*ladders)[{ d_stream.owner().gpu(), order }];
    if (ladder.empty())
        ladder = make_ladder(order);

    // Rounding up happens only on the last launch, and stays within the rung above.
    for (std::size_t rung = 0; count > 0;) {
        const plan& chosen = ladder[rung];
        if (rung + 1 < ladder.size() && count * 4 <= chosen.batch * 3) {
            ++rung;
            continue;
        }
        auto* data = reinterpret_cast<cufftComplex*>(frames);
        attach(chosen.handle, chosen.work_bytes, active);
        check_cufft(cufftExecC2C(chosen.handle, data, data, CUFFT_FORWARD), "launching");
        frames += chosen.batch << order;
        count -= chosen.batch;
    }
}

// One plan for every count, since plans for different batches may round differently.
void cuda_fft::transform(const frame_fft& kind, void* from, void* to, int64_t count)
{
    static auto* const plans = new std::map<std::pair<int, decltype(kind.key())>, plan>;
    const std::lock_guard lock(launching);
    const active_stream active(d_stream);

    plan& chosen = (*plans)[{ d_stream.owner().gpu(), kind.key() }];
    if (chosen.batch == 0) {
        const cufftType real_type = kind.inverse ? CUFFT_C2R : CUFFT_R2C;
        chosen = make_plan(kind.size, kind.real ? real_type : CUFFT_C2C,
                           d_stream.owner().frame_batch(kind));
    }
    attach(chosen.handle, chosen.work_bytes, active);

    for (int64_t first = 0; first < count; first += chosen.batch) {
        auto* samples =
            static_cast<float*>(kind.inverse ? to : from) + first * kind.floats();
        auto* pairs = reinterpret_cast<cufftComplex*>(samples);
        auto* bins =
            static_cast<cufftComplex*>(kind.inverse ? from : to) + first * kind.bins();
        if (kind.real)
            check_cufft(kind.inverse ? cufftExecC2R(chosen.handle, bins, samples)
                                     : cufftExecR2C(chosen.handle, samples, bins),
                        "launching");
        else
            check_cufft(kind.inverse
                            ? cufftExecC2C(chosen.handle, bins, pairs, CUFFT_INVERSE)
                            : cufftExecC2C(chosen.handle, pairs, bins, CUFFT_FORWARD),
                        "launching");
    }
}

} // namespace gr::gpudsp
