// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Error checks, driver entry points and the current device.

#include <cuda.h>
#include <cuda_runtime_api.h>

namespace gr::gpudsp {

/// Throws a device_error unless `status` is success. `doing` completes "while ...".
void check_cuda(cudaError_t status, const char* doing);
void check_cuda(CUresult status, const char* doing);

/// Looked up at run time, so that the library loads where there is no driver.
void* driver_entry(const char* name);

#define GPUDSP_DRIVER(function)                                                          \
    ([] {                                                                                \
        static auto* const entry =                                                       \
            reinterpret_cast<decltype(&(function))>(driver_entry(#function));            \
        return entry;                                                                    \
    }())

/// Makes a GPU current, and afterwards gives the thread back the context that it had.
class current_gpu
{
public:
    explicit current_gpu(int index);
    ~current_gpu();
    current_gpu(const current_gpu&) = delete;
    current_gpu& operator=(const current_gpu&) = delete;

private:
    CUcontext d_before = nullptr;
};

} // namespace gr::gpudsp
