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

/// A copy of `given`, with the values in `ordered` named in the table's order.
template <class Options>
py::dict all_named(const py::args& ordered, const py::dict& given)
{
    py::dict named = given.attr("copy")();
    if (ordered.empty())
        return named;
    const auto rows = describe_options<Options>();
    if (ordered.size() > rows.size())
        throw py::type_error("too many arguments");
    for (std::size_t index = 0; index < ordered.size(); ++index) {
        if (named.contains(rows[index].name))
            throw py::type_error(rows[index].name + " is given twice");
        named[rows[index].name.c_str()] = ordered[index];
    }
    return named;
}

/// Settings from a call's arguments. None leaves the default.
template <class Options>
Options options_from(const py::args& ordered, const py::dict& given)
{
    Options options;
    for (const auto& [name, value] : all_named<Options>(ordered, given))
        if (!value.is_none())
            set_option(options, std::string(py::str(name)), text_of(value));
    return options;
}

} // namespace gr::gpudsp::bindings
