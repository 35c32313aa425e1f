// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/cuda_fft.h"

#include "compute/cuda_stream.h"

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
    throw device_error(fmt::format("cuFFT failed while {} (cufftResult {}); check that "
                                   "it is from the toolkit that gpudsp "
                                   "was built with, or use the device cpu",
                                   doing, static_cast<int>(status)));
}

struct plan {
    cufftHandle handle;
    int64_t batch;
    std::size_t work_bytes;
};

plan make_plan(int order, int64_t batch)
{
    plan made{ 0, batch, 0 };
    check_cufft(cufftCreate(&made.handle), "planning");
    check_cufft(cufftSetAutoAllocation(made.handle, 0), "planning");
    check_cufft(cufftMakePlan1d(made.handle, 1 << order, CUFFT_C2C,
                                static_cast<int>(batch), &made.work_bytes),
                "planning");
    ++resources().fft_plans;
    return made;
}

/// Largest first, and all at once, so that a change of pulse rate plans nothing.
std::vector<plan> make_ladder(int order)
{
    std::vector<plan> ladder;
    for (int64_t points = cuda_fft::most_points; points >= cuda_fft::least_points;
         points /= 4) {
        ladder.push_back(make_plan(order, std::max<int64_t>(points >> order, 1)));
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

void cuda_fft::transform(cfloat* frames, int order, int64_t count)
{
    // A plan holds its stream and work area, so launches must not interleave.
    static std::mutex mutex;
    static auto* const ladders = new std::map<std::pair<int, int>, std::vector<plan>>;
    const std::lock_guard lock(mutex);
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
        char* work = d_work.reserve(static_cast<int64_t>(chosen.work_bytes) + 1);
        check_cufft(cufftSetStream(chosen.handle, active), "launching");
        check_cufft(cufftSetWorkArea(chosen.handle, work), "launching");
        check_cufft(cufftExecC2C(chosen.handle, data, data, CUFFT_FORWARD), "launching");
        frames += chosen.batch << order;
        count -= chosen.batch;
    }
}

} // namespace gr::gpudsp
