// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel/cuda_module.h"

#include <gnuradio/gpudsp/errors.h>

#include <fmt/format.h>

namespace gr::gpudsp::kernels {

cuda_module::cuda_module(int gpu, const std::string& code) : d_gpu(gpu)
{
    const current_gpu current(gpu);
    check_cuda(GPUDSP_DRIVER(cuModuleLoadData)(&d_module, code.c_str()),
               "loading a kernel");
    // Its variables are uploaded on the default stream, which ours do not wait for.
    check_cuda(cudaStreamSynchronize(cudaStreamLegacy), "loading a kernel");
}

cuda_module::~cuda_module()
{
    try {
        const current_gpu current(d_gpu);
        GPUDSP_DRIVER(cuModuleUnload)(d_module);
    } catch (const device_error&) {
        // A failed GPU has nothing left to unload.
    }
}

CUfunction cuda_module::function(const std::string& name, int shared_bytes) const
{
    CUfunction found = nullptr;
    check_cuda(GPUDSP_DRIVER(cuModuleGetFunction)(&found, d_module, name.c_str()),
               "loading a kernel");
    const int room = attribute_of(d_gpu, cudaDevAttrMaxSharedMemoryPerBlockOptin) -
                     attribute_of(found, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    if (shared_bytes > room)
        throw parameter_error(fmt::format(
            "shared_bytes is {}, but this kernel can have at most {} on cuda:{}",
            shared_bytes, room, d_gpu));
    check_cuda(GPUDSP_DRIVER(cuFuncSetAttribute)(
                   found, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, shared_bytes),
               "loading a kernel");
    return found;
}

int attribute_of(CUfunction function, CUfunction_attribute attribute)
{
    int value = 0;
    check_cuda(GPUDSP_DRIVER(cuFuncGetAttribute)(&value, attribute, function),
               "describing a kernel");
    return value;
}

int attribute_of(int gpu, cudaDeviceAttr attribute)
{
    int value = 0;
    check_cuda(cudaDeviceGetAttribute(&value, attribute, gpu), "describing a GPU");
    return value;
}

int capability_of(int gpu)
{
    return 10 * attribute_of(gpu, cudaDevAttrComputeCapabilityMajor) +
           attribute_of(gpu, cudaDevAttrComputeCapabilityMinor);
}

} // namespace gr::gpudsp::kernels
