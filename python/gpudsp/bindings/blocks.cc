// SPDX-License-Identifier: GPL-3.0-or-later
#include "bindings.h"

#include <gnuradio/gpudsp/benchmark_blocks.h>
#include <gnuradio/gpudsp/iq_convert.h>
#include <gnuradio/gpudsp/iq_source.h>
#include <gnuradio/gpudsp/istft.h>
#include <gnuradio/gpudsp/median_mask.h>
#include <gnuradio/gpudsp/pdw_extractor.h>
#include <gnuradio/gpudsp/pdw_sink.h>
#include <gnuradio/gpudsp/pulse_detector.h>
#include <gnuradio/gpudsp/pulse_fft.h>
#include <gnuradio/gpudsp/separator.h>
#include <gnuradio/gpudsp/stft.h>

namespace gr::gpudsp::bindings {
namespace {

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
        .def_static("parameters", &describe_options<options>);
}

template <class Block>
auto from_keywords()
{
    return py::init([](const py::args& ordered, const py::kwargs& named) {
        return Block::make(options_from<typename Block::options>(ordered, named));
    });
}

constexpr auto error_doc = "The exception that ended the latest run, or None.";

mask_options mask_setting(const char* name, const py::handle& value)
{
    mask_options settings;
    set_option(settings, name, text_of(value));
    return settings;
}

void bind_spectral_blocks(py::module_& module)
{
    block_class<stft>(module, "stft",
                      "The short-time Fourier transform: a vector of bins for each hop.")
        .def(from_keywords<stft>());
    block_class<istft>(module, "istft", "The inverse of an stft with the same settings.")
        .def(from_keywords<istft>());

    py::class_<masking_block, gr::hier_block2, std::shared_ptr<masking_block>>(
        module, "masking_block")
        .def(
            "error", [](masking_block& self) { return to_python(self.error()); },
            error_doc)
        .def("device", &masking_block::device)
        .def("transfers", &masking_block::transfers)
        .def(
            "set_power",
            [](masking_block& self, const py::handle& value) {
                self.set_power(mask_setting("power", value).power);
            },
            py::arg("power"))
        .def(
            "set_margin",
            [](masking_block& self, const py::handle& value) {
                self.set_margin(mask_setting("margin", value).margin);
            },
            py::arg("margin"));
    block_class<median_mask, masking_block>(
        module, "median_mask",
        "Parts an stft's frames. Outputs, any of which may be connected: harmonic, "
        "percussive, residual, time median, frequency median.")
        .def(from_keywords<median_mask>());
    block_class<separator, masking_block>(module, "separator",
                                          "Parts a signal. Outputs, any of which may be "
                                          "connected: harmonic, percussive, residual.")
        .def(from_keywords<separator>());

    module.def("device_sink", &make_device_sink);
    module.def("pinned_source", [](const py::buffer& items, std::int64_t count,
                                   const std::string& device) {
        const py::buffer_info view = items.request();
        return make_pinned_source(view.ptr, view.size, view.itemsize, count, device);
    });
}

} // namespace

void bind_blocks(py::module_& module)
{
    py::class_<block, gr::block, gr::basic_block, std::shared_ptr<block>>(module, "block")
        .def(
            "error", [](block& self) { return to_python(self.error()); }, error_doc)
        .def("device", &block::device, "The device in use: cpu or cuda:N.")
        .def("transfers", &block::transfers,
             "Bytes that this block has moved between host and device memory.");

    block_class<iq_source>(module, "iq_source",
                           "iq_source(path, ...): plays a raw IQ file, unconverted.")
        .def(py::init([](const std::filesystem::path& path, const py::args& ordered,
                         const py::kwargs& named) {
                 return iq_source::make(path,
                                        options_from<iq_source::options>(ordered, named));
             }),
             py::arg("path"))
        .def("format", [](const iq_source& self) { return text::show(self.format()); })
        .def("length", &iq_source::length, "Samples in one pass.")
        .def("trailing_bytes", &iq_source::trailing_bytes,
             "Bytes of an incomplete last sample, which are left out.")
        .def("finish", &iq_source::finish, "Ends the stream, losing nothing in flight.");

    block_class<iq_convert>(module, "iq_convert", "Converts samples to complex float.")
        .def(from_keywords<iq_convert>());

    block_class<pulse_detector>(module, "pulse_detector",
                                "Finds pulses. Outputs: pulse records, packed samples.")
        .def(from_keywords<pulse_detector>())
        .def("statistics", &pulse_detector::statistics)
        .def("finish", &pulse_detector::finish,
             "Ends the stream, so that every pulse so far arrives.");
    module.def("finish_detector", &finish_detector);

    block_class<pulse_fft>(
        module, "pulse_fft",
        "Measures a detector's pulses. Outputs: PDWs, spectra in dBFS.")
        .def(from_keywords<pulse_fft>());

    py::class_<pdw_sink, block, std::shared_ptr<pdw_sink>>(
        module, "pdw_sink", "pdw_sink(path): writes PDWs as CSV; - is standard output.")
        .def(py::init(
                 [](const std::filesystem::path& path) { return pdw_sink::make(path); }),
             py::arg("path"))
        .def("count", &pdw_sink::count, "Rows written so far.");

    block_class<pdw_extractor, gr::hier_block2>(module, "pdw_extractor",
                                                "From IQ to PDWs in one block.")
        .def(from_keywords<pdw_extractor>())
        .def(
            "error", [](pdw_extractor& self) { return to_python(self.error()); },
            error_doc)
        .def("device", &pdw_extractor::device)
        .def("statistics", &pdw_extractor::statistics);

    bind_spectral_blocks(module);
}

} // namespace gr::gpudsp::bindings
