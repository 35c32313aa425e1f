// SPDX-License-Identifier: GPL-3.0-or-later
#include "block_class.h"
#include <gnuradio/gpudsp/emitter_sorter.h>

namespace gr::gpudsp::bindings {
namespace {

/// The package has made the array contiguous and of pdw_dtype.
template <class Work>
auto on_words(const py::buffer& bytes, bool writes, Work work)
{
    const py::buffer_info view = bytes.request(writes);
    const py::gil_scoped_release unlocked;
    return work(static_cast<pdw*>(view.ptr),
                static_cast<std::int64_t>(view.size * view.itemsize / sizeof(pdw)));
}

void bind_summary(py::module_& module)
{
    using self = emitter_summary;
    py::class_<self> summary(module, "EmitterSummary",
                             "One emitter. What cannot be measured is NaN or empty.");
    py::list names;
    const auto add = [&](const char* name, auto read) {
        names.append(name);
        summary.def_property_readonly(
            name, [read](const self& emitter) { return std::invoke(read, emitter); });
    };
    add("number", &self::number);
    add("pulses", &self::pulses);
    add("missed", &self::missed);
    add("first_s", &self::first_s);
    add("last_s", &self::last_s);
    add("frequencies_hz", &self::frequencies_hz);
    add("frequency_min_hz", &self::frequency_min_hz);
    add("frequency_max_hz", &self::frequency_max_hz);
    add("width_s", &self::width_s);
    add("pri_s", &self::pri_s);
    add("pri_kind",
        [](const self& emitter) { return pri_pattern_name(emitter.pri_kind); });
    add("pri_levels_s", &self::pri_levels_s);
    add("pri_min_s", &self::pri_min_s);
    add("pri_max_s", &self::pri_max_s);
    add("frame_s", &self::frame_s);
    add("duty", &self::duty);
    summary.attr("FIELDS") = py::tuple(names);
    summary.def("__repr__", [](const self& emitter) {
        return py::str("<emitter {}: {} pulses, {} missed, {:.9g} to {:.9g} Hz, width "
                       "{:.4g} s, {} PRI {:.6g} s>")
            .format(emitter.number, emitter.pulses, emitter.missed,
                    emitter.frequency_min_hz, emitter.frequency_max_hz, emitter.width_s,
                    emitter.pri_kind == pri_pattern::unknown
                        ? "unknown"
                        : pri_pattern_name(emitter.pri_kind),
                    emitter.pri_s);
    });
}

} // namespace

void bind_emitters(py::module_& module)
{
    bind_summary(module);
    block_class<emitter_sorter>(module, "emitter_sorter",
                                "Gives each PDW its emitter, and the PRI within it.")
        .def(from_keywords<emitter_sorter>())
        .def("emitters", &emitter_sorter::emitters,
             py::call_guard<py::gil_scoped_release>(),
             "A summary of each emitter so far.");
    module.def("sort_into_emitters", [](const py::buffer& bytes, const py::dict& named) {
        const auto settings = options_from<sorting_options>({}, named);
        return on_words(bytes, true, [&](pdw* words, std::int64_t count) {
            return sort_into_emitters(words, count, settings);
        });
    });
    module.def("summarise_emitters", [](const py::buffer& bytes) {
        return on_words(bytes, false, summarise_emitters);
    });
}

} // namespace gr::gpudsp::bindings
