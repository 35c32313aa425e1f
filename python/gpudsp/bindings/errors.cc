// SPDX-License-Identifier: GPL-3.0-or-later
#include "bindings.h"

#include <gnuradio/gpudsp/block.h>

#include <cstdio>
#include <cstdlib>

namespace gr::gpudsp::bindings {
namespace {

struct error_classes {
    py::handle base;
    py::handle parameter;
    py::handle compile;
    py::handle file;
    py::handle device;
} classes;

py::handle
add_class(py::module_& module, const char* name, const char* doc, py::handle bases)
{
    const std::string full_name = std::string("gnuradio.gpudsp.") + name;
    PyObject* made =
        PyErr_NewExceptionWithDoc(full_name.c_str(), doc, bases.ptr(), nullptr);
    if (made == nullptr)
        throw py::error_already_set();
    module.attr(name) = py::handle(made);
    return made;
}

py::handle class_of(const std::exception& cause)
{
    if (dynamic_cast<const compile_error*>(&cause) != nullptr)
        return classes.compile;
    if (dynamic_cast<const parameter_error*>(&cause) != nullptr)
        return classes.parameter;
    if (dynamic_cast<const file_error*>(&cause) != nullptr)
        return classes.file;
    if (dynamic_cast<const device_error*>(&cause) != nullptr)
        return classes.device;
    return classes.base;
}

py::object instance_of(const std::exception& cause)
{
    // A message may quote a path that is not UTF-8.
    auto made =
        class_of(cause)(py::bytes(cause.what()).attr("decode")("utf-8", "replace"));
    if (const auto* failed = dynamic_cast<const file_error*>(&cause);
        failed && failed->code() != 0)
        made.attr("errno") = failed->code();
    if (const auto* failed = dynamic_cast<const compile_error*>(&cause)) {
        made.attr("line") = failed->line();
        made.attr("column") = failed->column();
    }
    return made;
}

/// GRC's generated code never asks for errors, and must not then look successful.
void fail_if_errors_are_uncollected()
{
    const auto errors = collect_errors([](const auto&) { return true; });
    for (const auto& [block, number, cause] : errors) {
        try {
            std::rethrow_exception(cause);
        } catch (const std::exception& thrown) {
            std::fprintf(stderr, "gpudsp: error in %s: %s\n", block.c_str(),
                         thrown.what());
        }
    }
    if (!errors.empty()) {
        std::fflush(nullptr);
        std::_Exit(EXIT_FAILURE);
    }
}

} // namespace

py::object to_python(const std::exception_ptr& cause)
{
    if (!cause)
        return py::none();
    try {
        std::rethrow_exception(cause);
    } catch (const std::exception& thrown) {
        return instance_of(thrown);
    }
}

void bind_errors(py::module_& module)
{
    classes.base =
        add_class(module, "Error", "Base of every gpudsp error.", PyExc_Exception);
    const auto also = [](PyObject* builtin) {
        return py::make_tuple(classes.base, py::handle(builtin));
    };
    classes.parameter = add_class(module, "ParameterError", "A setting cannot be used.",
                                  also(PyExc_ValueError));
    classes.compile = add_class(module, "CompileError",
                                "A kernel does not compile, at `line` and `column`.",
                                classes.parameter);
    classes.file = add_class(module, "FileError", "A file cannot be read or written.",
                             also(PyExc_OSError));
    classes.device = add_class(module, "DeviceError", "A GPU is absent or has failed.",
                               also(PyExc_RuntimeError));

    // Not local to this module: GNU Radio's start() passes on what a ring throws.
    // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature
    py::register_exception_translator([](std::exception_ptr thrown) {
        try {
            if (thrown)
                std::rethrow_exception(thrown);
        } catch (const error& cause) {
            PyErr_SetObject(class_of(cause).ptr(), instance_of(cause).ptr());
        }
    });

    module.def("error_count", &error_count);
    module.def("collect_errors",
               [](const std::set<std::string>& blocks, std::uint64_t since) {
                   const auto wanted = [&](const uncollected_error& kept) {
                       return kept.number >= since && blocks.count(kept.block) > 0;
                   };
                   py::list found;
                   for (const auto& kept : collect_errors(wanted))
                       found.append(to_python(kept.cause));
                   return found;
               });
    Py_AtExit(fail_if_errors_are_uncollected);
}

} // namespace gr::gpudsp::bindings
