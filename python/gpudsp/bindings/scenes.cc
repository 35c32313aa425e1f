// SPDX-License-Identifier: GPL-3.0-or-later
#include "block_class.h"

#include <gnuradio/gpudsp/pulse_source.h>

namespace gr::gpudsp::bindings {

void bind_scenes(py::module_& module)
{
    block_class<pulse_source>(module, "pulse_source",
                              "Simulates several emitters. Outputs: samples, true PDWs.")
        .def(from_keywords<pulse_source>());

    using std::filesystem::path;
    module.def("write_scene", [](const path& recording, const std::vector<path>& truths,
                                 const py::dict& named, const py::function& report) {
        const auto settings = options_from<scene_settings>({}, named);
        const py::gil_scoped_release unlocked;
        const scene_counts counts =
            write_scene(recording, { truths.begin(), truths.end() }, settings,
                        [&](std::int64_t done, std::int64_t all) {
                            const py::gil_scoped_acquire locked;
                            report(done, all);
                        });
        return std::pair(counts.samples, counts.pulses);
    });
}

} // namespace gr::gpudsp::bindings
