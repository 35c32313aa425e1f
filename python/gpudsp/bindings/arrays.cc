// SPDX-License-Identifier: GPL-3.0-or-later
// The Python functions have checked each array's type and layout before it comes here.

#include "array_memory.h"

#include <gnuradio/gpudsp/arrays.h>

namespace gr::gpudsp::bindings {
namespace {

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
        })
        .def_readonly("size", &result_bytes::size)
        .def_property_readonly("address", [](const result_bytes& self) {
            return reinterpret_cast<std::uintptr_t>(self.data.get());
        });

    module.def("pdws", &extract);
    module.def("pinned_bytes", [](std::size_t size, const std::string& device) {
        const py::gil_scoped_release unlocked;
        return result_bytes{ released_without_gil(allocate_pinned(size, device)), size };
    });

    py::class_<spectral_job, std::shared_ptr<spectral_job>>(module, "SpectralJob")
        .def(py::init(&make_job))
        .def("output_count", &spectral_job::output_count)
        .def("fast_host_memory", &fast_host_memory<spectral_job>)
        .def("run", &run_job);

    module.def("entry_stream", [](int gpu) {
        const py::gil_scoped_release unlocked;
        return reinterpret_cast<std::uintptr_t>(array_entry_stream(gpu));
    });
}

} // namespace gr::gpudsp::bindings
