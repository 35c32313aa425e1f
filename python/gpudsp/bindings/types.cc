// SPDX-License-Identifier: GPL-3.0-or-later
#include "bindings.h"

#include <gnuradio/gpudsp/devices.h>
#include <gnuradio/gpudsp/pulse.h>

namespace gr::gpudsp::bindings {
namespace {

template <class Value>
Value parsed(const std::string& typed)
{
    Value value{};
    text::parse(typed, value);
    return value;
}

/// Builds the argument of numpy.dtype() from member pointers.
template <class Record>
class record_layout
{
public:
    template <class Value>
    record_layout& add(const char* name, Value Record::*member)
    {
        const Record model{};
        d_names.append(name);
        if constexpr (std::is_same_v<Value, utc_time>)
            d_formats.append("datetime64[ns]");
        else if constexpr (std::is_enum_v<Value>)
            d_formats.append(
                py::format_descriptor<std::underlying_type_t<Value>>::format());
        else
            d_formats.append(py::format_descriptor<Value>::format());
        d_offsets.append(reinterpret_cast<const char*>(&(model.*member)) -
                         reinterpret_cast<const char*>(&model));
        return *this;
    }

    py::object dtype() const
    {
        using namespace py::literals;
        return py::module_::import("numpy").attr("dtype")(py::dict(
            "names"_a = d_names, "formats"_a = d_formats, "offsets"_a = d_offsets,
            "itemsize"_a = sizeof(Record), "aligned"_a = true));
    }

private:
    py::list d_names;
    py::list d_formats;
    py::list d_offsets;
};

void bind_records(py::module_& module)
{
    record_layout<pdw> words;
    for_each_pdw_column([&](const char* name, auto member) { words.add(name, member); });
    module.attr("pdw_dtype") = words.dtype();

    module.attr("pulse_record_dtype") =
        record_layout<pulse_record>()
            .add("start_sample", &pulse_record::start_sample)
            .add("offset", &pulse_record::offset)
            .add("length", &pulse_record::length)
            .add("width", &pulse_record::width)
            .add("lead", &pulse_record::lead)
            .add("flags", &pulse_record::flags)
            .add("noise_power", &pulse_record::noise_power)
            .add("dc_i", &pulse_record::dc_i)
            .add("dc_q", &pulse_record::dc_q)
            .add("sample_rate", &pulse_record::sample_rate)
            .add("center", &pulse_record::center)
            .add("toa_s", &pulse_record::toa_s)
            .add("toa_utc", &pulse_record::toa_utc)
            .add("gaps", &pulse_record::gaps)
            .add("retunes", &pulse_record::retunes)
            .dtype();

    module.attr("LONGEST_PULSE") = longest_pulse;
    module.attr("CLIPPED") = pulse_flag::clipped;
    module.attr("TRUNCATED") = pulse_flag::truncated;
    module.attr("SPLIT") = pulse_flag::split;
    module.attr("NONFINITE") = pulse_flag::nonfinite;
    module.attr("GAP") = pulse_flag::gap;
    module.attr("RETUNE") = pulse_flag::retune;
    module.attr("OVERLAP") = pulse_flag::overlap;
    py::list modulations;
    for (int code = 0; code <= static_cast<int>(modulation_kind::other); ++code)
        modulations.append(modulation_name(static_cast<modulation_kind>(code)));
    module.attr("MODULATIONS") = py::tuple(modulations);
    module.def("flag_names", &flag_names, py::arg("flags"),
               "The names of a PDW's flags as the CSV has them, joined by '|'.");
}

} // namespace

void bind_types(py::module_& module)
{
    bind_records(module);

    py::class_<parameter_info>(module, "ParameterInfo")
        .def_readonly("name", &parameter_info::name)
        .def_readonly("default", &parameter_info::default_value)
        .def_readonly("unit", &parameter_info::unit)
        .def_readonly("help", &parameter_info::help);

    py::class_<detector_statistics>(module, "DetectorStatistics")
        .def_readonly("samples", &detector_statistics::samples)
        .def_readonly("pulses", &detector_statistics::pulses)
        .def_readonly("too_short", &detector_statistics::too_short)
        .def_readonly("too_long", &detector_statistics::too_long)
        .def_readonly("floor_dbfs", &detector_statistics::floor_dbfs)
        .def_readonly("threshold_dbfs", &detector_statistics::threshold_dbfs)
        .def_readonly("strongest_dbfs", &detector_statistics::strongest_dbfs)
        .def_readonly("gaps", &detector_statistics::gaps)
        .def_readonly("retunes", &detector_statistics::retunes)
        .def_readonly("late_seconds", &detector_statistics::late_seconds)
        .def_readonly("spikes", &detector_statistics::spikes)
        .def_readonly("filled_gaps", &detector_statistics::filled_gaps)
        .def_readonly("dense_trains", &detector_statistics::dense_trains)
        .def_readonly("weak_stretches", &detector_statistics::weak_stretches);

    py::class_<transfer_counts>(module, "TransferCounts")
        .def_readonly("to_device", &transfer_counts::to_device)
        .def_readonly("to_host", &transfer_counts::to_host);

    py::class_<resource_counts>(module, "ResourceCounts")
        .def_readonly("allocations", &resource_counts::allocations)
        .def_readonly("fft_plans", &resource_counts::fft_plans)
        .def_readonly("compilations", &resource_counts::compilations);

    py::class_<link_speed>(module, "LinkSpeed")
        .def_readonly("to_device", &link_speed::to_device)
        .def_readonly("to_host", &link_speed::to_host);

    py::class_<device_info>(module, "DeviceInfo")
        .def_readonly("name", &device_info::name)
        .def_readonly("description", &device_info::description)
        .def_readonly("problem", &device_info::problem)
        .def_readonly("memory_bytes", &device_info::memory_bytes)
        .def_readonly("capability", &device_info::capability);

    module.def(
        "devices", &list_devices,
        "The CPU and every NVIDIA GPU. `problem` is empty for those that can be used.");
    module.def("resources_used", &resources_used,
               "How often this process has asked for working memory, planned an FFT or "
               "compiled a kernel.");
    module.def("measure_link", &measure_link, py::arg("device") = "cuda",
               py::call_guard<py::gil_scoped_release>(),
               "Bytes a second between pinned memory and a GPU, each way.");
    module.def("chosen_device", &device_name);
    module.def(
        "sample_bytes",
        [](const std::string& name) { return sample_bytes(parsed<sample_format>(name)); },
        py::arg("format"), "Bytes in one complex sample, which is one stream item.");
    module.def("sample_step", [](const std::string& name) {
        return sample_step(parsed<sample_format>(name));
    });
    module.def("parse_time", [](const std::string& text) {
        return parsed<utc_time>(text).nanoseconds;
    });
    module.def("parse_number", &parsed<double>);
}

} // namespace gr::gpudsp::bindings
