// SPDX-License-Identifier: GPL-3.0-or-later
// Stands in for the CUDA files in a build without the toolkit.

#include "compute/cuda_device.h"

#include <gnuradio/gpudsp/errors.h>

namespace gr::gpudsp {
namespace {

[[noreturn]] void refuse()
{
    throw device_error("gpudsp was built without CUDA; install the CUDA toolkit, version "
                       "12 or later, and build again");
}

} // namespace

std::vector<device_info> survey_cuda_devices() { refuse(); }
device& cuda_device(int) { refuse(); }
void* native_stream(stream&) { refuse(); }

} // namespace gr::gpudsp
