// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/cuda_calls.h"
#include "compute/device.h"

namespace gr::gpudsp {

std::unique_ptr<stream> make_cuda_stream(device& owner, bool urgent);

/// A CUDA device's stream, ready to take kernels for as long as this lives.
class active_stream
{
public:
    explicit active_stream(stream& queue);

    operator cudaStream_t() const { return d_handle; }

private:
    current_gpu d_current;
    cudaStream_t d_handle;
};

} // namespace gr::gpudsp
