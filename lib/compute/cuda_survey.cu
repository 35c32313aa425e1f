// SPDX-License-Identifier: GPL-3.0-or-later
// Lists the GPUs, and says why any of them cannot run this build.

#include "compute/cuda_calls.h"
#include "compute/cuda_device.h"

#include <gnuradio/gpudsp/errors.h>

#include <cstdlib>
#include <string>

namespace gr::gpudsp {
namespace {

std::string version_text(int major, int minor)
{
    return std::to_string(major) + "." + std::to_string(minor);
}

std::string why_unreachable(cudaError_t status)
{
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0)
        return "no NVIDIA driver is loaded; install one";
    if (status == cudaErrorInsufficientDriver)
        return "the driver supports CUDA " +
               version_text(driver / 1000, driver % 1000 / 10) +
               " and this build needs " + std::to_string(CUDART_VERSION / 1000) +
               "; update the driver, or build with an older toolkit";
    if (status == cudaErrorNoDevice && std::getenv("CUDA_VISIBLE_DEVICES") != nullptr)
        return "CUDA_VISIBLE_DEVICES hides it; unset that variable";
    return std::string(cudaGetErrorString(status)) + "; check the GPU with nvidia-smi";
}

std::string why_unusable(const cudaDeviceProp& gpu, int index)
{
    // The list is in ascending order, and newer GPUs run the last entry's PTX.
    constexpr int built_for[] = { __CUDA_ARCH_LIST__ };
    const int capability = gpu.major * 100 + gpu.minor * 10;
    const std::string capability_is =
        "its compute capability is " + version_text(gpu.major, gpu.minor);
    if (capability < 750)
        return capability_is + ", and gpudsp needs 7.5 or later";
    if (capability < built_for[0])
        return capability_is + ", older than this build's; build again with " +
               "-DCMAKE_CUDA_ARCHITECTURES=" + std::to_string(capability / 10);

    CUdevice handle = 0;
    int can_map = 0;
    GPUDSP_DRIVER(cuDeviceGet)(&handle, index);
    GPUDSP_DRIVER(cuDeviceGetAttribute)
    (&can_map, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, handle);
    if (can_map == 0)
        return "its driver lacks virtual memory management, which the rings need; "
               "update the driver";
    return {};
}

} // namespace

std::vector<device_info> survey_cuda_devices()
{
    int count = 0;
    if (const auto status = cudaGetDeviceCount(&count); status != cudaSuccess) {
        cudaGetLastError();
        throw device_error(why_unreachable(status));
    }
    std::vector<device_info> gpus;
    for (int index = 0; index < count; ++index) {
        cudaDeviceProp gpu{};
        check_cuda(cudaGetDeviceProperties(&gpu, index), "describing a GPU");
        gpus.push_back({ "cuda:" + std::to_string(index), gpu.name,
                         why_unusable(gpu, index), gpu.totalGlobalMem,
                         version_text(gpu.major, gpu.minor) });
    }
    return gpus;
}

} // namespace gr::gpudsp
