// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/cuda_device.h"

#include "compute/cuda_fft.h"
#include "compute/cuda_stream.h"

#include <gnuradio/gpudsp/errors.h>

#include <fmt/format.h>
#include <nvtx3/nvToolsExt.h>

#include <map>
#include <mutex>

namespace gr::gpudsp {
namespace {

/// Runs a release. If the GPU has failed there is nothing left to release.
template <class Release>
void release_on(int gpu, Release&& release) noexcept
{
    try {
        const current_gpu current(gpu);
        release();
        cudaGetLastError();
    } catch (const device_error&) {
    }
}

class cuda_backend final : public device
{
public:
    explicit cuda_backend(int index) : d_index(index) {}

    std::string name() const override { return fmt::format("cuda:{}", d_index); }
    int gpu() const override { return d_index; }
    int64_t fft_points() const override { return cuda_fft::most_points; }
    int64_t fft_room(int64_t points) const override { return cuda_fft::room_for(points); }
    std::unique_ptr<stream> make_stream() override
    {
        return make_cuda_stream(*this, false);
    }
    std::unique_ptr<stream> make_urgent_stream() override
    {
        return make_cuda_stream(*this, true);
    }

    void* allocate(memory_kind kind, std::size_t bytes) override
    {
        const current_gpu current(d_index);
        void* memory = nullptr;
        const auto status = kind == memory_kind::device
                                ? cudaMalloc(&memory, bytes)
                                : cudaHostAlloc(&memory, bytes, cudaHostAllocPortable);
        if (status == cudaErrorMemoryAllocation) {
            cudaGetLastError();
            return nullptr;
        }
        check_cuda(status, "allocating memory");
        return memory;
    }

    void release(memory_kind kind, void* memory) noexcept override
    {
        release_on(d_index, [&] {
            kind == memory_kind::device ? cudaFree(memory) : cudaFreeHost(memory);
        });
    }

    std::size_t ring_unit() const override
    {
        const current_gpu current(d_index);
        const auto properties = ring_properties();
        std::size_t unit = 0;
        check_cuda(GPUDSP_DRIVER(cuMemGetAllocationGranularity)(
                       &unit, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM),
                   "sizing a ring");
        return unit;
    }

    std::shared_ptr<char> map_twice(std::size_t bytes) override
    {
        constexpr auto doing = "mapping a ring";
        const current_gpu current(d_index);
        CUdeviceptr base = 0;
        check_cuda(GPUDSP_DRIVER(cuMemAddressReserve)(&base, 2 * bytes, 0, 0, 0), doing);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's pointers are integers
        std::shared_ptr<char> ring(reinterpret_cast<char*>(base),
                                   [gpu = d_index, base, bytes](char*) {
                                       release_on(gpu, [&] { unmap(base, bytes); });
                                   });

        const auto properties = ring_properties();
        CUmemGenericAllocationHandle memory = 0;
        check_cuda(GPUDSP_DRIVER(cuMemCreate)(&memory, bytes, &properties, 0), doing);
        const auto first = GPUDSP_DRIVER(cuMemMap)(base, bytes, 0, memory, 0);
        const auto second = GPUDSP_DRIVER(cuMemMap)(base + bytes, bytes, 0, memory, 0);
        GPUDSP_DRIVER(cuMemRelease)(memory); // the mappings keep it alive
        check_cuda(first, doing);
        check_cuda(second, doing);

        const CUmemAccessDesc access{ properties.location,
                                      CU_MEM_ACCESS_FLAGS_PROT_READWRITE };
        check_cuda(GPUDSP_DRIVER(cuMemSetAccess)(base, 2 * bytes, &access, 1), doing);
        return ring;
    }

    std::shared_ptr<void> pin(void* memory, std::size_t bytes) override
    {
        const current_gpu current(d_index);
        check_cuda(cudaHostRegister(memory, bytes, cudaHostRegisterPortable),
                   "pinning host memory");
        return { memory, [gpu = d_index](void* pinned) {
                    release_on(gpu, [&] { cudaHostUnregister(pinned); });
                } };
    }

    bool is_pinned(const void* memory) const override
    {
        const current_gpu current(d_index);
        cudaPointerAttributes attributes{};
        check_cuda(cudaPointerGetAttributes(&attributes, memory), "inspecting an array");
        return attributes.type == cudaMemoryTypeHost;
    }

private:
    CUmemAllocationProp ring_properties() const
    {
        CUmemAllocationProp properties{};
        properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
        properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
        properties.location.id = d_index;
        return properties;
    }

    static void unmap(CUdeviceptr base, std::size_t bytes)
    {
        GPUDSP_DRIVER(cuMemUnmap)(base, bytes);
        GPUDSP_DRIVER(cuMemUnmap)(base + bytes, bytes);
        GPUDSP_DRIVER(cuMemAddressFree)(base, 2 * bytes);
    }

    int d_index;
};

} // namespace

device& cuda_device(int index)
{
    static std::mutex mutex;
    static auto* const devices = new std::map<int, cuda_backend>;
    const std::lock_guard lock(mutex);
    return devices->try_emplace(index, index).first->second;
}

void push_trace_range(const char* name) { nvtxRangePushA(name); }
void pop_trace_range() { nvtxRangePop(); }

} // namespace gr::gpudsp
