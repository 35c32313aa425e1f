// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/cuda_launcher.cuh"
#include "iq/cuda_reader.cuh"

namespace gr::gpudsp {

/// The CUDA back end of the stages that read samples.
struct on_cuda : cuda_launcher, cuda_readers {
};

} // namespace gr::gpudsp
