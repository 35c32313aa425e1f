// SPDX-License-Identifier: GPL-3.0-or-later
#include "block_class.h"
#include <gnuradio/gpudsp/pdw_extractor.h>
#include <gnuradio/gpudsp/pdw_sink.h>
#include <gnuradio/gpudsp/pulse_detector.h>
#include <gnuradio/gpudsp/pulse_fft.h>
#include <gnuradio/gpudsp/pulse_sink.h>

namespace gr::gpudsp::bindings {
namespace {

bool is_list(const py::handle& value)
{
    return py::isinstance<py::list>(value) || py::isinstance<py::tuple>(value);
}

/// One path or several, without the empty ones.
std::vector<std::string> paths_of(const py::handle& value)
{
    std::vector<std::string> paths;
    for (const auto& path : is_list(value) ? py::reinterpret_borrow<py::object>(value)
                                           : py::make_tuple(value))
        if (!path.is_none() && !text_of(path).empty())
            paths.push_back(text_of(path));
    return paths;
}

/// set(), and a set_NAME() for each setting. None is the default.
template <class Class>
Class with_setters(Class bound)
{
    using type = typename Class::type;
    bound.def(
        "set", [](type& self, const py::kwargs& named) { self.set(texts_of(named)); },
        "Changes several settings at once, also while the flowgraph runs.");
    for (const auto& row : describe_options<detector_settings::live_options>())
        bound.def(("set_" + row.name).c_str(),
                  [name = row.name](type& self, const py::handle& value) {
                      self.set({ { name, value.is_none() ? "" : text_of(value) } });
                  },
                  row.help.c_str());
    return bound.def("statistics", &type::statistics)
        .def("finish", &type::finish,
             "Ends the stream, so that every pulse so far arrives.");
}

double number_of(const py::handle& value)
{
    double number = 0;
    text::parse(text_of(value), number);
    return number;
}

pdw_extractor::sptr make_extractor(const py::args& ordered, const py::kwargs& named)
{
    std::vector<std::string> outputs;
    if (named.contains("output") && is_list(named["output"]))
        outputs = paths_of(named.attr("pop")("output"));
    const auto frames_before =
        named.attr("pop")("_frames_before", 0).cast<std::int64_t>();
    auto settings = options_from<pdw_extractor::options>(ordered, named);
    settings.frames_before = frames_before;
    settings.more_outputs = outputs;
    return pdw_extractor::make(settings);
}

} // namespace

void bind_pulse_blocks(py::module_& module)
{
    with_setters(block_class<pulse_detector>(
                     module, "pulse_detector",
                     "Finds pulses. Outputs: pulse records, packed samples."))
        .def(from_keywords<pulse_detector>());
    module.def("finish_detector", &finish_detector);

    block_class<pulse_fft>(
        module, "pulse_fft",
        "Measures a detector's pulses. Outputs: PDWs, spectra in dBFS.")
        .def(from_keywords<pulse_fft>())
        .def("set_sample_rate",
             [](pulse_fft& self, const py::handle& rate) {
                 self.set_sample_rate(number_of(rate));
             })
        .def("set_center", [](pulse_fft& self, const py::handle& center) {
            self.set_center(number_of(center));
        });

    py::class_<pdw_sink, block, std::shared_ptr<pdw_sink>>(
        module, "pdw_sink",
        "pdw_sink(path): writes PDWs to a file or a list of them, each in the format of "
        "its "
        "extension; - is standard output. The message port pdws sends them too.")
        .def(py::init(
                 [](const py::object& path) { return pdw_sink::make(paths_of(path)); }),
             py::arg("path") = py::none())
        .def("count", &pdw_sink::count, "Rows written so far.");

    py::class_<pulse_sink, block, std::shared_ptr<pulse_sink>>(
        module, "pulse_sink",
        "pulse_sink(path): writes the pulses' samples to a .sigmf-data file. Inputs: "
        "PDWs, "
        "pulse records, packed samples.")
        .def(py::init([](const std::filesystem::path& path) {
                 return pulse_sink::make(path);
             }),
             py::arg("path"));

    with_setters(block_class<pdw_extractor, gr::hier_block2>(
                     module, "pdw_extractor", "From IQ to PDWs in one block."))
        .def(py::init(&make_extractor))
        .def(
            "error", [](pdw_extractor& self) { return to_python(self.error()); },
            error_doc)
        .def("is_running", &pdw_extractor::is_running)
        .def("device", &pdw_extractor::device)
        .def("emitters", &pdw_extractor::emitters,
             py::call_guard<py::gil_scoped_release>(),
             "A summary of each emitter so far; it needs emitters=True.")
        .def("count", &pdw_extractor::count, "PDWs so far.");
}

} // namespace gr::gpudsp::bindings
