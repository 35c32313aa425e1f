// SPDX-License-Identifier: GPL-3.0-or-later
// Stands in for the CUDA files in a build without the toolkit.

#include "compute/cuda_device.h"

#include <gnuradio/gpudsp/errors.h>

namespace gr::gpudsp {

void refuse_without_cuda()
{
    throw device_error("gpudsp was built without CUDA; install the CUDA toolkit, version "
                       "12 or later, and build again");
}

std::vector<device_info> survey_cuda_devices() { refuse_without_cuda(); }
device& cuda_device(int) { refuse_without_cuda(); }
void* native_stream(stream&) { refuse_without_cuda(); }
void with_native_stream(stream&, const std::function<void(void*)>&)
{
    refuse_without_cuda();
}
void push_trace_range(const char*) {}
void pop_trace_range() {}

} // namespace gr::gpudsp
