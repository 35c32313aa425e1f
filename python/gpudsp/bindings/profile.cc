// SPDX-License-Identifier: GPL-3.0-or-later
#include "bindings.h"

#include <gnuradio/gpudsp/profile.h>

namespace gr::gpudsp::bindings {

void bind_profile(py::module_& module)
{
    using without_gil = py::call_guard<py::gil_scoped_release>;
    py::class_<profiler>(module, "Profiler")
        .def(py::init())
        .def("finish", &profiler::finish, without_gil());

    struct range {
        std::optional<named_range> open;
    };
    py::class_<range>(module, "NamedRange")
        .def(py::init())
        .def(
            "begin",
            [](range& self, const std::string& name) { self.open.emplace(name); },
            without_gil())
        .def(
            "end", [](range& self) { self.open.reset(); }, without_gil());
}

} // namespace gr::gpudsp::bindings
