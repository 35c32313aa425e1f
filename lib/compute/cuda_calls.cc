// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/cuda_calls.h"

#include <gnuradio/gpudsp/errors.h>

#include <fmt/format.h>

namespace gr::gpudsp {
namespace {

constexpr auto free_memory = "close other programs that use the GPU";
constexpr auto build_again = "add this GPU to CMAKE_CUDA_ARCHITECTURES and build again";
constexpr auto restart = "restart the program, check the GPU with nvidia-smi";
constexpr auto check_kernels = "if a kernel of your own was running, find its fault with "
                               "compute-sanitizer; otherwise restart the program";

/// The runtime's and the driver's codes are the same numbers.
const char* advice_for(cudaError_t status)
{
    switch (status) {
    case cudaErrorNoKernelImageForDevice:
        return build_again;
    case cudaErrorMemoryAllocation:
        return free_memory;
    case cudaErrorAssert:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalAddress:
    case cudaErrorIllegalInstruction:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorLaunchFailure:
    case cudaErrorMisalignedAddress:
        return check_kernels;
    default:
        return restart;
    }
}

[[noreturn]] void fail(const char* doing, const char* cause, const char* advice)
{
    throw device_error(fmt::format("CUDA failed while {}: {}; {}, or use the device cpu",
                                   doing, cause, advice));
}

} // namespace

void check_cuda(cudaError_t status, const char* doing)
{
    if (status == cudaSuccess)
        return;
    cudaGetLastError(); // or the next launch would be blamed for it
    fail(doing, cudaGetErrorString(status), advice_for(status));
}

void check_cuda(CUresult status, const char* doing)
{
    if (status == CUDA_SUCCESS)
        return;
    const char* cause = nullptr;
    GPUDSP_DRIVER(cuGetErrorString)(status, &cause);
    fail(doing, cause != nullptr ? cause : "unknown error",
         advice_for(static_cast<cudaError_t>(status)));
}

void* driver_entry(const char* name)
{
    void* entry = nullptr;
#if CUDART_VERSION >= 12050
    constexpr unsigned cuda_12 = 12000;
    const auto status =
        cudaGetDriverEntryPointByVersion(name, &entry, cuda_12, cudaEnableDefault);
#else
    const auto status = cudaGetDriverEntryPoint(name, &entry, cudaEnableDefault);
#endif
    check_cuda(status, "looking up a driver function");
    if (entry == nullptr)
        throw device_error(fmt::format("the NVIDIA driver lacks {}; update it", name));
    return entry;
}

current_gpu::current_gpu(int index)
{
    // Every launch and copy comes through here, and nearly always finds nothing to do.
    thread_local std::pair<int, CUcontext> selected{ -1, nullptr };
    CUcontext current = nullptr;
    GPUDSP_DRIVER(cuCtxGetCurrent)(&current);
    if (selected == std::pair(index, current))
        return;
    check_cuda(cudaSetDevice(index), "selecting the GPU");
    selected.first = index;
    GPUDSP_DRIVER(cuCtxGetCurrent)(&selected.second);
    d_before = current;
}

// NOLINTNEXTLINE(bugprone-exception-escape): every driver has this entry point
current_gpu::~current_gpu()
{
    if (d_before != nullptr)
        GPUDSP_DRIVER(cuCtxSetCurrent)(d_before);
}

} // namespace gr::gpudsp
