// SPDX-License-Identifier: GPL-3.0-or-later
// arrays.py has checked each array's type and layout before it comes here.

#include "bindings.h"

#include <gnuradio/gpudsp/arrays.h>

#include <dlpack/dlpack.h>

namespace gr::gpudsp::bindings {
namespace {

/// The bytes of a result, for numpy.frombuffer().
struct pdw_bytes {
    pdw_array words;
};

pdw_bytes extract(const void* data, std::int64_t bytes, int gpu, const py::dict& settings)
{
    const auto options = options_from<array_pdw_options>({}, settings);
    const auto item_bytes = static_cast<std::int64_t>(
        sample_bytes(options.format.value_or(sample_format::cf32)));
    if (gpu >= 0 && reinterpret_cast<std::uintptr_t>(data) % item_bytes != 0)
        throw parameter_error(
            "samples: the device array starts within a sample; copy it");
    const py::gil_scoped_release unlocked;
    return { extract_pdws({ data, bytes / item_bytes, gpu }, options) };
}

} // namespace

void bind_arrays(py::module_& module)
{
    py::class_<pdw_bytes>(module, "PdwBytes", py::buffer_protocol())
        .def_buffer([](const pdw_bytes& self) {
            return py::buffer_info(
                reinterpret_cast<std::uint8_t*>(self.words.data.get()),
                static_cast<py::ssize_t>(self.words.count * sizeof(pdw)));
        });

    module.def("host_pdws", [](const py::buffer& samples, const py::dict& settings) {
        const py::buffer_info view = samples.request();
        return extract(view.ptr, view.size * view.itemsize, -1, settings);
    });

    // The capsule stays unclaimed, so its producer frees the tensor.
    module.def("device_pdws", [](const py::capsule& exported, const py::dict& settings) {
        const DLTensor& tensor = exported.get_pointer<DLManagedTensor>()->dl_tensor;
        std::int64_t bytes = tensor.dtype.bits / 8;
        for (int axis = 0; axis < tensor.ndim; ++axis)
            bytes *= tensor.shape[axis];
        return extract(static_cast<const char*>(tensor.data) + tensor.byte_offset, bytes,
                       tensor.device.device_id, settings);
    });

    module.def("entry_stream", [](int gpu) {
        return reinterpret_cast<std::uintptr_t>(array_entry_stream(gpu));
    });
}

} // namespace gr::gpudsp::bindings
