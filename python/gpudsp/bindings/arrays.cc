// SPDX-License-Identifier: GPL-3.0-or-later
// The Python functions have checked each array's type and layout before it comes here.

#include "bindings.h"

#include <gnuradio/gpudsp/arrays.h>

#include <dlpack/dlpack.h>

namespace gr::gpudsp::bindings {
namespace {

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
    return { words.data, words.count * sizeof(pdw) };
}

std::unique_ptr<spectral_job> make_job(const std::string& name,
                                       std::int64_t channels,
                                       std::int64_t count,
                                       std::optional<int> gpu,
                                       const py::dict& settings)
{
    using task = spectral_job::task;
    const auto options = options_from<spectral_job::options>({}, settings);
    return spectral_job::make(name == "stft"    ? task::stft
                              : name == "istft" ? task::istft
                                                : task::separate,
                              { channels, count, gpu.value_or(-1) }, options);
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

    py::class_<spectral_job>(module, "SpectralJob")
        .def(py::init(&make_job))
        .def("output_count", &spectral_job::output_count)
        .def("fast_host_memory",
             [](const spectral_job& self, std::size_t size) {
                 const auto memory = self.fast_host_memory(size);
                 return memory ? std::optional(result_bytes{ memory, size })
                               : std::nullopt;
             })
        .def("run", &run_job);

    module.def("entry_stream", [](int gpu) {
        return reinterpret_cast<std::uintptr_t>(array_entry_stream(gpu));
    });
}

} // namespace gr::gpudsp::bindings
