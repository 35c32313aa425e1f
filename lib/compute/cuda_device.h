// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What the library needs of CUDA, declared without CUDA's headers.

#include "compute/device.h"

#include <vector>

namespace gr::gpudsp {

/// Every CUDA device by number. Throws a device_error that says why there is none.
std::vector<device_info> survey_cuda_devices();

/// `index` is that of a usable device.
device& cuda_device(int index);

/// The cudaStream_t behind a CUDA device's stream.
void* native_stream(stream& queue);

/// Calls `action` with that handle, to launch kernels, while the stream's GPU is current.
void with_native_stream(stream& queue, const std::function<void(void*)>& action);

/// Exists only in a build without the toolkit.
[[noreturn]] void refuse_without_cuda();

/// An NVTX range of this thread, which costs next to nothing unless Nsight is listening.
void push_trace_range(const char* name);
void pop_trace_range();

} // namespace gr::gpudsp
