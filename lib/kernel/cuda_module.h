// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/cuda_calls.h"

#include <string>

namespace gr::gpudsp::kernels {

/// Compiled code on one GPU. Make that GPU current before using its functions.
class cuda_module
{
public:
    cuda_module(int gpu, const std::string& code);
    ~cuda_module();
    cuda_module(const cuda_module&) = delete;
    cuda_module& operator=(const cuda_module&) = delete;

    /// Ready for a launch with so much dynamic shared memory, or a parameter_error.
    CUfunction function(const std::string& name, int shared_bytes) const;

private:
    int d_gpu;
    CUmodule d_module = nullptr;
};

int attribute_of(CUfunction function, CUfunction_attribute attribute);
int attribute_of(int gpu, cudaDeviceAttr attribute);

/// As in 86.
int capability_of(int gpu);

} // namespace gr::gpudsp::kernels
