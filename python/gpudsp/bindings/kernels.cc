// SPDX-License-Identifier: GPL-3.0-or-later
#include "array_memory.h"
#include "block_class.h"

#include <gnuradio/gpudsp/array_kernel.h>
#include <gnuradio/gpudsp/kernel.h>

namespace gr::gpudsp::bindings {
namespace {

/// The options are text, but Python may also give a list of expressions, a path for the
/// source, and a dict of params.
kernel_options kernel_options_from(const py::args& ordered, const py::dict& given)
{
    const py::dict named = all_named<kernel_options>(ordered, given);
    const py::object source = named.attr("get")("source");
    if (py::isinstance<py::list>(source) || py::isinstance<py::tuple>(source))
        named["source"] = py::str(";\n").attr("join")(source);
    else if (py::hasattr(source, "__fspath__") && !named.contains("file"))
        named["file"] = named.attr("pop")("source");
    if (const py::object params = named.attr("get")("params");
        py::hasattr(params, "items")) {
        std::string declared;
        for (const auto& [name, value] : texts_of(params))
            declared.append(name).append(" = ").append(value).append("\n");
        named["params"] = declared;
    }
    return options_from<kernel_options>({}, named);
}

void run_kernel(array_kernel& job,
                const py::list& inputs,
                const py::list& outputs,
                std::int64_t count,
                std::optional<int> gpu,
                const py::dict& values)
{
    std::vector<const void*> from;
    std::vector<void*> to;
    for (const auto& input : inputs)
        from.push_back(bytes_of(input).data);
    for (const auto& output : outputs)
        to.push_back(bytes_of(output).data);
    const setting_texts texts = texts_of(values);
    const py::gil_scoped_release unlocked;
    job.run(from, to, count, gpu.value_or(-1), texts);
}

} // namespace

void bind_kernels(py::module_& module)
{
    block_class<kernel>(
        module, "kernel",
        "Runs element-wise expressions, or a __global__ function, of your own.")
        .def(py::init([](const py::args& ordered, const py::kwargs& named) {
            const auto settings = kernel_options_from(ordered, named);
            const py::gil_scoped_release unlocked;
            return kernel::make(settings);
        }))
        .def(
            "set",
            [](kernel& self, const py::kwargs& named) { self.set(texts_of(named)); },
            "Changes params together, also while the flowgraph runs.");

    py::class_<array_kernel::port>(module, "KernelPort")
        .def_readonly("name", &array_kernel::port::name)
        .def_readonly("dtype", &array_kernel::port::numpy_type)
        .def_readonly("length", &array_kernel::port::length);

    py::class_<array_kernel, std::shared_ptr<array_kernel>>(module, "ArrayKernel")
        .def(py::init([](const py::args& ordered, const py::kwargs& named) {
            const auto settings = kernel_options_from(ordered, named);
            const py::gil_scoped_release unlocked;
            return released_without_gil<array_kernel>(array_kernel::make(settings));
        }))
        .def("inputs", &array_kernel::inputs)
        .def("outputs", &array_kernel::outputs)
        .def("fast_host_memory", &fast_host_memory<array_kernel>)
        .def("run", &run_kernel);

    module.def("analyze_kernels",
               [](const py::dict& named, const std::string& capability) {
                   const auto settings = kernel_options_from({}, named);
                   const py::gil_scoped_release unlocked;
                   return analyze_kernels(settings, capability);
               });
}

} // namespace gr::gpudsp::bindings
