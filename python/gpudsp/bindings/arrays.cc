// SPDX-License-Identifier: GPL-3.0-or-later
// The Python functions have checked each array's type and layout before it comes here.
//
// Nothing here calls CUDA while it holds the GIL. A call can wait for another thread's,
// and under compute-sanitizer that thread takes the GIL to record its Python stack.

#include "bindings.h"

#include <gnuradio/gpudsp/arrays.h>

#include <dlpack/dlpack.h>

namespace gr::gpudsp::bindings {
namespace {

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
array_bytes bytes_of(const py::handle& array)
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

result_bytes extract(const py::handle& samples, const py::dict& settings)
{
    const auto [data, bytes, gpu] = bytes_of(samples);
    const auto options = options_from<array_pdw_options>({}, settings);
    const auto item_bytes = static_cast<std::int64_t>(
        sample_bytes(options.format.value_or(sample_format::cf32)));
    if (gpu >= 0 && reinterpret_cast<std::uintptr_t>(data) % item_bytes != 0)
        throw parameter_error(
            "samples: the device array starts within a sample; copy it");
    const py::gil_scoped_release unlocked;
    const pdw_array words = extract_pdws({ data, bytes / item_bytes, gpu }, options);
    return { released_without_gil(words.data), words.count * sizeof(pdw) };
}

std::shared_ptr<spectral_job> make_job(const std::string& name,
                                       std::int64_t channels,
                                       std::int64_t count,
                                       std::optional<int> gpu,
                                       const py::dict& settings)
{
    using task = spectral_job::task;
    const auto options = options_from<spectral_job::options>({}, settings);
    const task work = name == "stft"    ? task::stft
                      : name == "istft" ? task::istft
                                        : task::separate;
    const py::gil_scoped_release unlocked;
    return released_without_gil<spectral_job>(
        spectral_job::make(work, { channels, count, gpu.value_or(-1) }, options));
}

std::optional<result_bytes> fast_host_memory(const spectral_job& job, std::size_t size)
{
    const py::gil_scoped_release unlocked;
    if (const auto memory = job.fast_host_memory(size))
        return result_bytes{ released_without_gil(memory), size };
    return std::nullopt;
}

void run_job(spectral_job& job, const py::handle& input, const py::list& outputs)
{
    const void* from = bytes_of(input).data;
    std::vector<void*> to;
    for (const auto& output : outputs)
        to.push_back(output.is_none() ? nullptr : bytes_of(output).data);
    const py::gil_scoped_release unlocked;
    job.run(from, to);
}

} // namespace

void bind_arrays(py::module_& module)
{
    py::class_<result_bytes>(module, "ResultBytes", py::buffer_protocol())
        .def_buffer([](const result_bytes& self) {
            return py::buffer_info(static_cast<std::uint8_t*>(self.data.get()),
                                   static_cast<py::ssize_t>(self.size));
        });

    module.def("pdws", &extract);

    py::class_<spectral_job, std::shared_ptr<spectral_job>>(module, "SpectralJob")
        .def(py::init(&make_job))
        .def("output_count", &spectral_job::output_count)
        .def("fast_host_memory", &fast_host_memory)
        .def("run", &run_job);

    module.def("entry_stream", [](int gpu) {
        const py::gil_scoped_release unlocked;
        return reinterpret_cast<std::uintptr_t>(array_entry_stream(gpu));
    });
}

} // namespace gr::gpudsp::bindings
