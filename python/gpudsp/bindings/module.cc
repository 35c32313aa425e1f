// SPDX-License-Identifier: GPL-3.0-or-later
#include "bindings.h"

namespace gr::gpudsp::bindings {

std::string text_of(const py::handle& value)
{
    if (py::isinstance<py::list>(value) || py::isinstance<py::tuple>(value) ||
        py::getattr(value, "ndim", py::int_(0)).cast<int>() > 0) {
        std::string joined;
        for (const auto& item : py::hasattr(value, "tolist")
                                    ? value.attr("tolist")()
                                    : py::reinterpret_borrow<py::object>(value))
            joined.append(joined.empty() ? "" : ",").append(py::str(item));
        return joined;
    }
    // Through the file system's encoding, so that any path survives.
    const bool is_path =
        py::isinstance<py::bytes>(value) || py::hasattr(value, "__fspath__");
    const auto text =
        is_path ? py::reinterpret_borrow<py::object>(value) : py::str(value);
    PyObject* bytes = nullptr;
    if (PyUnicode_FSConverter(text.ptr(), static_cast<void*>(&bytes)) == 0) {
        const py::error_already_set refusal; // for a null character, above all
        throw parameter_error(std::string("a setting is not plain text: ") +
                              refusal.what());
    }
    return py::reinterpret_steal<py::bytes>(bytes);
}

setting_texts texts_of(const py::dict& named)
{
    setting_texts texts;
    for (const auto& [name, value] : named)
        texts[py::str(name)] = value.is_none() ? "" : text_of(value);
    return texts;
}

} // namespace gr::gpudsp::bindings

PYBIND11_MODULE(_native, module)
{
    using namespace gr::gpudsp::bindings;
    py::module_::import("gnuradio.gr"); // registers the base classes
    bind_errors(module);
    bind_types(module);
    bind_blocks(module);
    bind_emitters(module);
    bind_arrays(module);
    bind_files(module);
    bind_scenes(module);
    bind_kernels(module);
    bind_python_block(module);
    bind_profile(module);
    bind_slices(module);
}
