// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/parameters.h>

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

namespace gr::gpudsp::bindings {

namespace py = pybind11;

void bind_errors(py::module_& module);
void bind_types(py::module_& module);
void bind_blocks(py::module_& module);
void bind_pulse_blocks(py::module_& module);
void bind_spectral_blocks(py::module_& module);
void bind_emitters(py::module_& module);
void bind_arrays(py::module_& module);
void bind_files(py::module_& module);
void bind_scenes(py::module_& module);
void bind_kernels(py::module_& module);
void bind_python_block(py::module_& module);
void bind_profile(py::module_& module);
void bind_slices(py::module_& module);

/// The Python exception for a kept error, or None.
py::object to_python(const std::exception_ptr& cause);

/// A Python value as the text that a user would type for it.
std::string text_of(const py::handle& value);

/// None becomes empty text.
setting_texts texts_of(const py::dict& named);

/// Settings from keywords. Values given by position follow the table's order, and None
/// leaves the default.
template <class Options>
Options options_from(const py::args& ordered, const py::dict& named)
{
    Options options;
    const auto set = [&](const std::string& name, const py::handle& value) {
        if (!value.is_none())
            set_option(options, name, text_of(value));
    };
    if (!ordered.empty()) {
        const auto rows = describe_options<Options>();
        if (ordered.size() > rows.size())
            throw py::type_error("too many arguments");
        for (std::size_t index = 0; index < ordered.size(); ++index) {
            if (named.contains(rows[index].name))
                throw py::type_error(rows[index].name + " is given twice");
            set(rows[index].name, ordered[index]);
        }
    }
    for (const auto& [name, value] : named)
        set(py::str(name), value);
    return options;
}

} // namespace gr::gpudsp::bindings
