// SPDX-License-Identifier: GPL-3.0-or-later
#include "io/pdw_output.h"
#include "iq/stream_event.h"
#include <fmt/format.h>
#include <gnuradio/gpudsp/errors.h>
#include <unistd.h>

namespace gr::gpudsp {

std::unique_ptr<pdw_output> make_pdw_output(const std::string& path)
{
    const std::string extension = extension_of(path);
    if (extension == "npy")
        return make_npy_output(path);
    if (extension == "h5" || extension == "hdf5" || extension == "hdf")
        return make_hdf5_output(path);
    if (extension == "sigmf-meta")
        return make_annotation_output(path);
    if (extension == "sigmf-data")
        throw parameter_error(fmt::format(
            "'{}' would hold the pulses' samples, which PDWs lack; use a pulse_sink",
            path));
    if (extension == "sigmf")
        throw parameter_error(fmt::format(
            "'{}' would be an archive, which cannot be written; end the name in "
            ".sigmf-meta for annotations, or in .sigmf-data for the pulses' samples",
            path));
    return make_csv_output(path);
}

void check_distinct(const std::vector<std::string>& paths)
{
    namespace fs = std::filesystem;
    std::error_code ignored; // opening the file will say what is wrong
    const auto place_of = [&](const std::string& path) {
        const fs::path place = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
        return place.empty() ? fs::path(path) : place;
    };
    for (auto path = paths.begin(); path != paths.end(); ++path)
        for (auto other = paths.begin(); other != path; ++other)
            if (place_of(*path) == place_of(*other) ||
                fs::equivalent(*path, *other, ignored))
                throw parameter_error(fmt::format(
                    "two outputs would go to '{}'; give each its own name", *path));
}

replaced_file::replaced_file(const std::string& path, mode how)
    : replaced_file(path, how, path != "-" && access(path.c_str(), F_OK) != 0)
{
}

replaced_file::~replaced_file()
{
    if (std::error_code absent; !d_begun && std::filesystem::is_empty(d_made, absent))
        unlink(d_made.c_str());
}

replaced_file::replaced_file(const std::string& path, mode how, bool is_new)
    : file(path, how), d_made(is_new ? std::filesystem::canonical(path) : "")
{
    if (how == mode::revise && !is_regular())
        throw file_error(
            fmt::format("'{}' is a pipe or a device, which only CSV can go to", path));
    refuse_if_input();
}

void replaced_file::refuse_if_input() const
{
    if (is_being_read())
        throw parameter_error(
            fmt::format("the output '{}' is also an input that this program has open; "
                        "close that, or write to another file",
                        path()));
}

bool replaced_file::begin()
{
    if (d_begun)
        return false;
    refuse_if_input(); // the source may have been made after the sink
    truncate(0);
    return d_begun = true;
}

utc_time time_of_start_sample(const pdw& word)
{
    return shifted(word.toa_utc, -word.toa_offset_samples, word.sample_rate_hz);
}

} // namespace gr::gpudsp
