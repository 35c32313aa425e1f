// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Nothing that takes arrays calls CUDA while it holds the GIL. A call can wait for
// another thread's, and under compute-sanitizer that thread takes the GIL to record its
// Python stack.

#include "bindings.h"

#include <dlpack/dlpack.h>

namespace gr::gpudsp::bindings {

/// The same object, which is released without the GIL.
template <class T>
std::shared_ptr<T> released_without_gil(std::shared_ptr<T> object)
{
    T* const address = object.get();
    return { address, [owner = std::move(object)](T*) mutable {
                const py::gil_scoped_release unlocked;
                owner.reset();
            } };
}

/// The bytes of a result, for NumPy to wrap.
struct result_bytes {
    std::shared_ptr<void> data;
    std::size_t size;
};

struct array_bytes {
    void* data;
    std::int64_t size;
    int gpu;
};

/// Of a host buffer or a DLPack capsule, which must outlive the result.
inline array_bytes bytes_of(const py::handle& array)
{
    if (!py::isinstance<py::capsule>(array)) {
        const py::buffer_info view = array.cast<py::buffer>().request();
        return { view.ptr, view.size * view.itemsize, -1 };
    }
    // The capsule stays unclaimed, so its producer frees the tensor.
    const DLTensor& tensor =
        array.cast<py::capsule>().get_pointer<DLManagedTensor>()->dl_tensor;
    std::int64_t size = tensor.dtype.bits / 8;
    for (int axis = 0; axis < tensor.ndim; ++axis)
        size *= tensor.shape[axis];
    return { static_cast<char*>(tensor.data) + tensor.byte_offset, size,
             tensor.device.device_id };
}

template <class Job>
std::optional<result_bytes> fast_host_memory(const Job& job, std::size_t size)
{
    const py::gil_scoped_release unlocked;
    if (const auto memory = job.fast_host_memory(size))
        return result_bytes{ released_without_gil(memory), size };
    return std::nullopt;
}

} // namespace gr::gpudsp::bindings
