// SPDX-License-Identifier: GPL-3.0-or-later
#include "bindings.h"

#include <gnuradio/gpudsp/iq_source.h>
#include <gnuradio/gpudsp/pdw_merger.h>

namespace gr::gpudsp::bindings {
namespace {

std::unique_ptr<pdw_merger> make_merger(const iq_source& source,
                                        const std::vector<std::filesystem::path>& outputs,
                                        bool emitters,
                                        std::optional<std::int64_t> slice_samples,
                                        std::int64_t grain,
                                        const py::dict& named)
{
    const auto shared =
        options_from<options_of<clock_options, sorting_options>>({}, named);
    return pdw_merger::make(source.recording(), { shared,
                                                  shared,
                                                  { outputs.begin(), outputs.end() },
                                                  emitters,
                                                  slice_samples,
                                                  grain });
}

} // namespace

void bind_slices(py::module_& module)
{
    py::class_<recording_slice>(module, "RecordingSlice")
        .def_readonly("first", &recording_slice::first)
        .def_readonly("count", &recording_slice::count)
        .def_readonly("frames_before", &recording_slice::frames_before)
        .def_readonly("own_first", &recording_slice::own_first)
        .def_readonly("own_end", &recording_slice::own_end);

    py::class_<pdw_merger>(module, "PdwMerger")
        .def(py::init(&make_merger))
        .def("slice_from", &pdw_merger::slice_from)
        .def("add",
             [](pdw_merger& self, const recording_slice& slice, const py::buffer& bytes) {
                 const py::buffer_info view = bytes.request();
                 const py::gil_scoped_release unlocked;
                 return self.add(slice, static_cast<const pdw*>(view.ptr),
                                 view.size * view.itemsize /
                                     static_cast<std::int64_t>(sizeof(pdw)));
             })
        .def("finish", &pdw_merger::finish, py::call_guard<py::gil_scoped_release>())
        .def("abandon", &pdw_merger::abandon)
        .def("statistics", &pdw_merger::statistics)
        .def("emitters", &pdw_merger::emitters);
}

} // namespace gr::gpudsp::bindings
