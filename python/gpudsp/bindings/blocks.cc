// SPDX-License-Identifier: GPL-3.0-or-later
#include "block_class.h"
#include <gnuradio/gpudsp/benchmark_blocks.h>
#include <gnuradio/gpudsp/iq_convert.h>
#include <gnuradio/gpudsp/iq_source.h>
#include <gnuradio/gpudsp/latest_pdws.h>

namespace gr::gpudsp::bindings {
namespace {

void bind_benchmark_blocks(py::module_& module)
{
    module.def("device_source", &make_device_source);
    module.def("device_sink", &make_device_sink);
    module.def("pinned_source", [](const py::buffer& items, std::int64_t count,
                                   const std::string& device) {
        const py::buffer_info view = items.request();
        return make_pinned_source(view.ptr, view.size, view.itemsize, count, device);
    });
    py::class_<paced_source, gr::sync_block, std::shared_ptr<paced_source>>(
        module, "paced_source")
        .def(py::init([](const py::bytes& items, int item_bytes, double rate,
                         std::int64_t buffer, std::int64_t count) {
            return gnuradio::make_block_sptr<paced_source>(
                items, item_bytes, paced_source::pace{ rate, buffer, count });
        }))
        .def("began", &paced_source::began);
}

void bind_latest_pdws(py::module_& module)
{
    struct copied {
        std::vector<pdw> held;
    };
    py::class_<copied>(module, "CopiedPdws", py::buffer_protocol())
        .def_buffer([](copied& self) {
            return py::buffer_info(
                reinterpret_cast<std::uint8_t*>(self.held.data()),
                static_cast<py::ssize_t>(self.held.size() * sizeof(pdw)));
        });
    py::class_<latest_pdws, block, std::shared_ptr<latest_pdws>>(module, "latest_pdws")
        .def(py::init(&latest_pdws::make), py::arg("history"))
        .def("count", &latest_pdws::count, "PDWs so far.")
        .def(
            "pdws",
            [module](const latest_pdws& self) {
                return py::module_::import("numpy").attr("frombuffer")(
                    copied{ self.pdws() }, module.attr("pdw_dtype"));
            },
            "A copy of those that are kept, oldest first.");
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

    block_class<iq_source>(
        module, "iq_source",
        "iq_source(path, ...): plays a recording, or standard input for -.")
        .def(py::init([](const std::filesystem::path& path, const py::args& ordered,
                         const py::kwargs& named) {
                 return iq_source::make(path,
                                        options_from<iq_source::options>(ordered, named));
             }),
             py::arg("path"))
        .def("format", [](const iq_source& self) { return text::show(self.format()); })
        .def(
            "length",
            [](const iq_source& self) {
                return self.length() < 0 ? std::nullopt : std::optional(self.length());
            },
            "Samples in one pass, or None for a pipe or for text.")
        .def("sample_rate", &iq_source::sample_rate, "At the first sample, or None.")
        .def("center", &iq_source::center, "At the first sample, or None.")
        .def(
            "start_time",
            [](const iq_source& self) {
                const auto time = self.start_time();
                return time ? std::optional(text::show(*time)) : std::nullopt;
            },
            "Of the first sample, in ISO 8601, or None.")
        .def("warnings", &iq_source::warnings, "What is amiss with the recording.")
        .def("trailing_bytes", &iq_source::trailing_bytes,
             "Bytes of an incomplete last sample, which are left out.")
        .def("finish", &iq_source::finish, "Ends the stream, losing nothing in flight.");

    block_class<iq_convert>(module, "iq_convert", "Converts samples to complex float.")
        .def(from_keywords<iq_convert>())
        .def("finish", &iq_convert::finish, "Ends the stream here, whatever its source.");

    bind_pulse_blocks(module);
    bind_latest_pdws(module);
    bind_spectral_blocks(module);
    bind_benchmark_blocks(module);
}

} // namespace gr::gpudsp::bindings
