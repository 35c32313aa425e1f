// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "io/file.h"
#include <filesystem>
#include <functional>
#include <gnuradio/gpudsp/pulse.h>
#include <memory>
#include <vector>

namespace gr::gpudsp {

class iq_recording;

/// What is known of a stream of PDWs before the first.
struct pdw_origin {
    std::optional<double> sample_rate;
    std::shared_ptr<const iq_recording> recording;  ///< if its samples are the detector's
    std::function<std::int64_t()> samples_searched; ///< set if that is
};

/// A file of PDWs. Making one checks that it can be written, and leaves what it holds.
class pdw_output
{
public:
    /// Writes that end on a multiple of this are the fastest, as they fill HDF5's chunks.
    static constexpr std::int64_t rows_in_step = 4096;

    virtual ~pdw_output() = default;

    /// Throws if it cannot take that stream, so that no other output is emptied for it.
    virtual void check(const pdw_origin& /*origin*/) const {}

    /// Call before each stream.
    virtual void begin(const pdw_origin& origin) = 0;
    virtual void write(const pdw* words, std::int64_t count) = 0;

    /// Call when the stream pauses or ends. It is not `whole` after a failure.
    virtual void settle(bool /*whole*/) {}
};

/// By the path's extension, and CSV for any that is not known.
std::unique_ptr<pdw_output> make_pdw_output(const std::string& path);

/// Throws a parameter_error if two of the paths lead to one file.
void check_distinct(const std::vector<std::string>& paths);

std::unique_ptr<pdw_output> make_csv_output(const std::string& path);
std::unique_ptr<pdw_output> make_npy_output(const std::string& path);
std::unique_ptr<pdw_output> make_hdf5_output(const std::string& path);
std::unique_ptr<pdw_output> make_annotation_output(const std::string& path);

/// A file that the first stream replaces, and later ones add to.
class replaced_file : public file
{
public:
    replaced_file(const std::string& path, mode how);

    /// Removes one that it made and never began.
    ~replaced_file();

    /// Empties it, and returns true, the first time.
    bool begin();

private:
    replaced_file(const std::string& path, mode how, bool is_new);
    void refuse_if_input() const;

    std::filesystem::path d_made;
    bool d_begun = false;
};

utc_time time_of_start_sample(const pdw& word);

} // namespace gr::gpudsp
