// SPDX-License-Identifier: GPL-3.0-or-later
#include "io/pulse_recording.h"
#include "io/sigmf_writer.h"
#include "iq/stream_event.h"
#include <gnuradio/gpudsp/errors.h>

namespace gr::gpudsp {
namespace {

namespace fs = std::filesystem;

constexpr auto recorder = "gr-gpudsp";
constexpr std::size_t capture_bytes = 256;

char* print_capture(value_printer& printer, const pulse_recording::pulse& own, char* to)
{
    const pdw& word = own.word;
    to = fmt::format_to(
        to,
        FMT_COMPILE(
            R"({{"core:sample_start": {}, "core:global_index": {}, "core:frequency": {})"),
        own.first, word.start_sample - own.lead, word.center_hz);
    const utc_time time =
        later_by(time_of_start_sample(word), -own.lead, word.sample_rate_hz);
    if (time.nanoseconds != utc_time::unknown) {
        to = printer(value_printer::copy(R"(, "core:datetime": ")", to), time);
        *to++ = '"';
    }
    *to++ = '}';
    return value_printer::copy(sigmf_writer::separator, to);
}

} // namespace

std::string pulse_recording::metadata_path(const std::string& path)
{
    if (extension_of(path) != "sigmf-data")
        throw parameter_error(fmt::format(
            "'{}' would hold the pulses' samples; end its name in .sigmf-data", path));
    return fs::path(path).replace_extension("sigmf-meta");
}

pulse_recording::pulse_recording(const std::string& path)
    : d_metadata_path(metadata_path(path)),
      d_pulses(d_metadata_path),
      d_data((check_metadata(), path), file::mode::write)
{
}

void pulse_recording::check_metadata() const
{
    if (std::error_code absent; !fs::exists(d_metadata_path, absent))
        return;
    const replaced_file old(d_metadata_path, file::mode::revise);
    if (old.size() > 0 && sigmf_metadata(old, { 0, old.size() }, nullptr, nullptr)
                                  .global()
                                  .value("core:recorder", json()) != recorder)
        throw parameter_error(fmt::format(
            "'{}' describes another recording, and would be replaced; give the pulses' "
            "samples another name",
            d_metadata_path));
}

void pulse_recording::begin(const pdw_origin& origin)
{
    check_metadata();
    if (!d_data.begin())
        return;
    d_rate = origin.sample_rate;
    // It would describe other samples.
    if (std::error_code failure; !fs::remove(d_metadata_path, failure) && failure)
        fail_on_file("replace", d_metadata_path, failure.value());
}

void pulse_recording::add_samples(const std::complex<float>* samples, std::int64_t count)
{
    d_data.append({ reinterpret_cast<const char*>(samples), count * sizeof *samples });
    d_samples += count;
}

void pulse_recording::add_pulses(const std::vector<pulse>& pulses)
{
    if (d_pulses.size() == 0 && !pulses.empty())
        d_rate = pulses[0].word.sample_rate_hz;
    d_pulses.add(pulses.data(), static_cast<std::int64_t>(pulses.size()));
}

void pulse_recording::settle()
{
    json rest = new_sigmf(sample_format::cf32, d_rate);
    rest["global"]["core:recorder"] = recorder;
    rest["global"]["core:description"] = "Pulses end to end, each with its guard samples";
    sigmf_writer writer(d_metadata_path, rest);
    row_printer rows;
    const auto list = [&](const char* name, std::size_t bytes, auto print) {
        writer.begin_list(name);
        d_pulses.read([&](const std::vector<pulse>& batch) {
            const auto end =
                std::partition_point(batch.begin(), batch.end(), [&](const pulse& own) {
                    return own.first + own.length <= d_samples;
                });
            rows(
                end - batch.begin(), bytes,
                [&](value_printer& printer, std::int64_t row, char* to) {
                    return print(printer, batch[row], to);
                },
                [&](std::string_view text) { writer.add(text); });
        });
    };
    list("captures", capture_bytes, print_capture);
    list("annotations", annotation_bytes,
         [](value_printer& printer, const pulse& own, char* to) {
             return print_annotation(printer, own.word, own.first + own.lead,
                                     std::nullopt, to);
         });
    writer.commit();
}

} // namespace gr::gpudsp
