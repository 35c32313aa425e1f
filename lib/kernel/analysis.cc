// SPDX-License-Identifier: GPL-3.0-or-later
// Occupancy, from the driver where there is one, and else from the toolkit's calculator.

#include "compute/device.h"
#include "kernel/compiler_figures.h"
#include "kernel/cuda_module.h"
#include "kernel/recipe.h"

#include <cuda_occupancy.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace gr::gpudsp::kernels {
namespace {

using report = nlohmann::ordered_json;

constexpr auto usual_capability = "8.6";
constexpr int warp_threads = 32;

/// A multiprocessor, by the CUDA programming guide's table of compute capabilities.
cudaOccDeviceProp multiprocessor_of(const std::string& capability)
{
    struct row {
        int major;
        int minor;
        int threads;
        std::size_t shared_kib;
    };
    constexpr row rows[] = { { 7, 5, 1024, 64 },  { 8, 0, 2048, 164 },
                             { 8, 6, 1536, 100 }, { 8, 9, 1536, 100 },
                             { 9, 0, 2048, 228 }, { 10, 0, 2048, 228 },
                             { 12, 0, 1536, 100 } };
    std::string known;
    for (const auto& [major, minor, threads, shared_kib] : rows) {
        const std::string name = fmt::format("{}.{}", major, minor);
        known.append(known.empty() ? "" : ", ").append(name);
        if (capability != name && capability != fmt::format("{}{}", major, minor) &&
            capability != fmt::format("sm_{}{}", major, minor))
            continue;
        cudaOccDeviceProp own;
        own.computeMajor = major;
        own.computeMinor = minor;
        own.maxThreadsPerBlock = 1024;
        own.maxThreadsPerMultiprocessor = threads;
        own.regsPerBlock = own.regsPerMultiprocessor = 65536;
        own.warpSize = warp_threads;
        own.numSms = 1;
        own.sharedMemPerBlock = 48 << 10;
        own.sharedMemPerMultiprocessor = shared_kib << 10;
        own.reservedSharedMemPerBlock = major >= 8 ? 1024 : 0;
        own.sharedMemPerBlockOptin =
            own.sharedMemPerMultiprocessor - own.reservedSharedMemPerBlock;
        return own;
    }
    throw parameter_error(
        fmt::format("capability is '{}'; give one of {}", capability, known));
}

cudaOccDeviceProp multiprocessor_of(int gpu)
{
    cudaDeviceProp properties{};
    check_cuda(cudaGetDeviceProperties(&properties, gpu), "describing a GPU");
    return properties;
}

struct occupancy {
    const cudaOccDeviceProp& multiprocessor;
    const kernel_figures& figures;
    std::size_t dynamic_bytes;
    CUfunction loaded; ///< null without a driver

    /// Nothing is limited on a GPU that is newer than the calculator.
    cudaOccResult calculated(int threads) const
    {
        cudaOccFuncAttributes kernel;
        kernel.maxThreadsPerBlock = figures.most_threads;
        kernel.numRegs = figures.registers;
        kernel.sharedSizeBytes = figures.shared_bytes;
        kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
        kernel.maxDynamicSharedSizeBytes = dynamic_bytes;
        kernel.numBlockBarriers = figures.barriers;
        const cudaOccDeviceState state;
        cudaOccResult result{};
        const auto status = cudaOccMaxActiveBlocksPerMultiprocessor(
            &result, &multiprocessor, &kernel, &state, threads, dynamic_bytes);
        return status == CUDA_OCC_SUCCESS ? result : cudaOccResult{};
    }

    int blocks(int threads) const
    {
        int count = threads <= figures.most_threads
                        ? calculated(threads).activeBlocksPerMultiprocessor
                        : 0;
        if (loaded != nullptr && threads <= figures.most_threads)
            check_cuda(GPUDSP_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(
                           &count, loaded, threads, dynamic_bytes),
                       "describing a kernel");
        return count;
    }

    double share(int threads) const
    {
        return static_cast<double>(blocks(threads) * round_up(threads, warp_threads)) /
               multiprocessor.maxThreadsPerMultiprocessor;
    }

    /// The largest with the highest occupancy, as the driver chooses.
    int best_threads() const
    {
        int best = std::min(warp_threads, figures.most_threads);
        for (int threads = best; threads <= figures.most_threads; threads += warp_threads)
            best = share(threads) >= share(best) ? threads : best;
        return best;
    }

    report at(int threads) const
    {
        auto limits = report::array();
        const unsigned factors = calculated(threads).limitingFactors;
        if (threads > figures.most_threads)
            limits.push_back("largest block");
        else if (share(threads) < 1)
            for (const auto& [bit, name] :
                 { std::pair(OCC_LIMIT_REGISTERS, "registers"),
                   std::pair(OCC_LIMIT_SHARED_MEMORY, "shared memory"),
                   std::pair(OCC_LIMIT_BLOCKS, "resident blocks"),
                   std::pair(OCC_LIMIT_WARPS, "block size") })
                if ((factors & bit) != 0)
                    limits.push_back(name);
        return { { "threads", threads },
                 { "blocks", blocks(threads) },
                 { "occupancy", share(threads) },
                 { "limited_by", limits } };
    }
};

void take_driver_figures(kernel_figures& figures, CUfunction loaded)
{
    figures.registers = attribute_of(loaded, CU_FUNC_ATTRIBUTE_NUM_REGS);
    figures.shared_bytes = attribute_of(loaded, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    figures.local_bytes = attribute_of(loaded, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
}

} // namespace
} // namespace gr::gpudsp::kernels

namespace gr::gpudsp {

std::string analyze_kernels(const kernel_options& settings, const std::string& capability)
{
    using namespace kernels;
    const recipe kernel(settings, recipe::purpose::analysing);
    const int gpu = capability.empty() ? choose_device(settings.device).gpu() : -1;
    const auto multiprocessor =
        gpu >= 0 ? multiprocessor_of(gpu)
                 : multiprocessor_of(capability.empty() ? usual_capability : capability);
    const int target = 10 * multiprocessor.computeMajor + multiprocessor.computeMinor;
    const auto result =
        compile_for_cuda(kernel.program().text(), kernel.folder(), target, true);
    if (!result.code) {
        kernel.program().compile([&](const std::string& text) -> compiled {
            return compile_for_cuda(text, kernel.folder(), target);
        });
        throw compile_error(result.log);
    }
    if (gpu < 0 && result.code == result.ptx)
        throw parameter_error(
            "this toolkit's NVRTC is too old for that capability; give an earlier one");
    std::optional<current_gpu> current;
    std::optional<cuda_module> module;
    if (gpu >= 0) {
        current.emplace(gpu);
        module.emplace(gpu, *result.code);
    }

    const launch_shape shape = kernel.shape_for(1);
    auto rows = report::array();
    for (kernel_figures& figures : figures_in(result)) {
        if (!settings.function.empty() && figures.name != settings.function)
            continue;
        CUfunction loaded =
            module
                ? module->function(figures.symbol, static_cast<int>(shape.shared_bytes))
                : nullptr;
        if (loaded != nullptr)
            take_driver_figures(figures, loaded);
        const occupancy use{ multiprocessor, figures, shape.shared_bytes, loaded };
        rows.push_back(
            { { "name", kernel.has_functions() ? figures.name : "expressions" },
              { "registers", figures.registers },
              { "static_shared_bytes", figures.shared_bytes },
              { "dynamic_shared_bytes", shape.shared_bytes },
              { "local_bytes", figures.local_bytes },
              { "spilled_bytes", figures.spilled_bytes },
              { "given", use.at(static_cast<int>(shape.block_threads())) },
              { "best", use.at(use.best_threads()) } });
    }
    if (rows.empty())
        throw parameter_error(
            settings.function.empty()
                ? "the source compiles to no kernel; a template needs an explicit "
                  "instantiation"
                : fmt::format("function is '{}', but no kernel has that name",
                              settings.function));
    return report{
        { "capability", fmt::format("{}.{}", multiprocessor.computeMajor,
                                    multiprocessor.computeMinor) },
        { "device", gpu >= 0 ? report(fmt::format("cuda:{}", gpu)) : report() },
        { "kernels", rows }
    }.dump();
}

} // namespace gr::gpudsp
