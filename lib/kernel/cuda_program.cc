// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/cuda_stream.h"
#include "kernel/cuda_module.h"
#include "kernel/nvrtc.h"
#include "kernel/program.h"

#include <fmt/format.h>

namespace gr::gpudsp::kernels {
namespace {

class cuda_program final : public program
{
public:
    cuda_program(int gpu, const std::string& code, const launch_shape& shape)
        : d_module(gpu, code)
    {
        const current_gpu current(gpu);
        d_entry = d_module.function(entry_name, static_cast<int>(shape.shared_bytes));
        const unsigned most =
            attribute_of(d_entry, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
        if (shape.block_threads() > most)
            throw parameter_error(
                fmt::format("threads makes blocks of {}, but this kernel's registers or "
                            "__launch_bounds__ allow at most {}",
                            shape.block_threads(), most));
    }

    void launch(stream& queue, const launch_shape& shape, const words& arguments) override
    {
        const active_stream active(queue);
        void* argument = const_cast<std::uint64_t*>(arguments.data());
        const auto& [blocks, threads, shared_bytes] = shape;
        check_cuda(GPUDSP_DRIVER(cuLaunchKernel)(
                       d_entry, blocks[0], blocks[1], blocks[2], threads[0], threads[1],
                       threads[2], shared_bytes, active, &argument, nullptr),
                   "launching a kernel");
    }

private:
    cuda_module d_module;
    CUfunction d_entry = nullptr;
};

} // namespace

std::unique_ptr<program> load_cuda_program(int gpu, const recipe& kernel)
{
    const int capability = capability_of(gpu);
    const std::string code =
        code_of(kernel, fmt::format("NVRTC {} for {}", CUDART_VERSION, capability),
                [&](const std::string& text) -> compiled {
                    return compile_for_cuda(text, kernel.folder(), capability);
                });
    return std::make_unique<cuda_program>(gpu, code, kernel.shape_for(1));
}

} // namespace gr::gpudsp::kernels
