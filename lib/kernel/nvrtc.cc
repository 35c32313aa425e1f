// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel/nvrtc.h"

#include <gnuradio/gpudsp/errors.h>

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>
#include <memory>

namespace gr::gpudsp::kernels {
namespace {

void* nvrtc_entry(const char* name)
{
    static const std::string file = fmt::format("libnvrtc.so.{}", CUDART_VERSION / 1000);
    void* const library = dlopen(file.c_str(), RTLD_NOW);
    void* const entry = library != nullptr ? dlsym(library, name) : nullptr;
    if (entry == nullptr)
        throw device_error(fmt::format(
            "a kernel for the GPU needs NVRTC: {}; install it from the CUDA toolkit, "
            "or use the device cpu",
            dlerror()));
    return entry;
}

#define GPUDSP_NVRTC(function)                                                           \
    ([] {                                                                                \
        static auto* const entry =                                                       \
            reinterpret_cast<decltype(&(function))>(nvrtc_entry(#function));             \
        return entry;                                                                    \
    }())

void check_nvrtc(nvrtcResult status)
{
    if (status != NVRTC_SUCCESS)
        throw device_error(
            fmt::format("NVRTC failed: {}", GPUDSP_NVRTC(nvrtcGetErrorString)(status)));
}

std::vector<std::string>
flags_for(const std::string& folder, int capability, bool with_figures)
{
    int count = 0;
    check_nvrtc(GPUDSP_NVRTC(nvrtcGetNumSupportedArchs)(&count));
    std::vector<int> known(count); // in ascending order
    check_nvrtc(GPUDSP_NVRTC(nvrtcGetSupportedArchs)(known.data()));
    const auto later = std::upper_bound(known.begin() + 1, known.end(), capability);
    const char* toolkit = std::getenv("CUDA_PATH");
    const std::string headers =
        toolkit != nullptr ? std::string(toolkit) + "/include" : GPUDSP_CUDA_HEADERS;
    std::vector<std::string> flags{
        fmt::format("-arch={}_{}", later[-1] == capability ? "sm" : "compute", later[-1]),
        "-std=c++17",
        "-default-device",
        "-lineinfo",
        "-w",
        "-I" + folder,
        "-I" + headers,
        "-I" + headers + "/cccl"
    };
    if (!with_figures)
        return flags;
    flags.emplace_back("--ptxas-options=-v");
    // From 12.9 on, a hit in the driver's cache would leave the log empty.
    int major = 0;
    int minor = 0;
    check_nvrtc(GPUDSP_NVRTC(nvrtcVersion)(&major, &minor));
    if (std::pair(major, minor) >= std::pair(12, 9))
        flags.emplace_back("--no-cache");
    return flags;
}

template <class Size, class Get>
std::string fetched(nvrtcProgram unit, Size size_of, Get get)
{
    std::size_t size = 0;
    check_nvrtc(size_of(unit, &size));
    std::string bytes(size, 0);
    if (size > 0)
        check_nvrtc(get(unit, bytes.data()));
    return bytes;
}

} // namespace

nvrtc_result compile_for_cuda(const std::string& text,
                              const std::string& folder,
                              int capability,
                              bool with_figures)
{
    const auto flags = flags_for(folder, capability, with_figures);
    std::vector<const char*> words(flags.size());
    std::transform(flags.begin(), flags.end(), words.begin(),
                   [](const auto& flag) { return flag.c_str(); });

    nvrtcProgram unit = nullptr;
    check_nvrtc(GPUDSP_NVRTC(nvrtcCreateProgram)(
        &unit, text.c_str(), std::string(unit_name).c_str(), 0, nullptr, nullptr));
    const std::shared_ptr<nvrtcProgram> owner(&unit, GPUDSP_NVRTC(nvrtcDestroyProgram));
    const nvrtcResult status = GPUDSP_NVRTC(nvrtcCompileProgram)(
        unit, static_cast<int>(words.size()), words.data());
    nvrtc_result result;
    result.log = fetched(unit, GPUDSP_NVRTC(nvrtcGetProgramLogSize),
                         GPUDSP_NVRTC(nvrtcGetProgramLog));
    result.log.resize(result.log.find('\0'));
    if (status == NVRTC_ERROR_COMPILATION)
        return result;
    if (status != NVRTC_SUCCESS)
        throw device_error(fmt::format("NVRTC failed: {} {}",
                                       GPUDSP_NVRTC(nvrtcGetErrorString)(status),
                                       result.log));
    result.ptx = fetched(unit, GPUDSP_NVRTC(nvrtcGetPTXSize), GPUDSP_NVRTC(nvrtcGetPTX));
    const std::string machine_code =
        fetched(unit, GPUDSP_NVRTC(nvrtcGetCUBINSize), GPUDSP_NVRTC(nvrtcGetCUBIN));
    result.code = machine_code.empty() ? result.ptx : machine_code;
    return result;
}

} // namespace gr::gpudsp::kernels
