// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "bindings.h"
#include <gnuradio/gpudsp/block.h>

namespace gr::gpudsp::bindings {

/// A block's class, documented from its table of settings.
template <class Block, class Base = block>
auto block_class(py::module_& module, const char* name, std::string doc)
{
    using options = typename Block::options;
    doc += "\n\nKeywords:";
    for (const auto& row : describe_options<options>()) {
        doc += "\n    " + row.name + (row.unit.empty() ? "" : " (" + row.unit + ")") +
               ": " + row.help;
        if (!row.default_value.empty())
            doc += "; default " + row.default_value;
    }
    return py::class_<Block, Base, std::shared_ptr<Block>>(module, name, doc.c_str())
        .def_static("parameters", &describe_options<options>)
        .def_static("_check", [](const py::dict& named) {
            validated(options_from<options>({}, named));
        });
}

template <class Block>
auto from_keywords()
{
    return py::init([](const py::args& ordered, const py::kwargs& named) {
        return Block::make(options_from<typename Block::options>(ordered, named));
    });
}

constexpr auto error_doc = "The exception that ended the latest run, or None.";

} // namespace gr::gpudsp::bindings
