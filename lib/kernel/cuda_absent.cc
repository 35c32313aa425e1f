// SPDX-License-Identifier: GPL-3.0-or-later
// Stands in for NVRTC in a build without the toolkit.

#include "compute/cuda_device.h"
#include "kernel/program.h"

namespace gr::gpudsp {

std::string analyze_kernels(const kernel_options&, const std::string&)
{
    refuse_without_cuda();
}

std::unique_ptr<kernels::program> kernels::load_cuda_program(int, const recipe&)
{
    refuse_without_cuda();
}

} // namespace gr::gpudsp
