// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/detector_settings.h>
#include <gnuradio/gpudsp/emitters.h>
#include <gnuradio/hier_block2.h>

#include <exception>

namespace gr::gpudsp {

struct extractor_files {
    std::string recording;
    std::string output;
    std::vector<std::string> more_outputs;

    static constexpr auto parameters()
    {
        using self = extractor_files;
        return std::tuple{
            parameter{ "recording", &self::recording, "",
                       "a recording to read in place of the input port" },
            parameter{ "output", &self::output, "",
                       "a file to write, in the format of its extension, or - for "
                       "standard output" },
        };
    }
};

struct extractor_stages {
    bool emitters = false;

    static constexpr auto parameters()
    {
        return std::tuple{ parameter{ "emitters", &extractor_stages::emitters, "",
                                      "sort the pulses into emitters" } };
    }
};

/// iq_source (with `recording`), pulse_detector, pulse_fft, emitter_sorter (with
/// `emitters`), pdw_sink and pulse_sink (for an output in .sigmf-data) in one block, with
/// their message ports. Its output port carries the PDWs, and may be left unconnected.
/// With a recording and an output the block has no stream ports.
class GPUDSP_API pdw_extractor : public gr::hier_block2, public detector_settings
{
public:
    using sptr = std::shared_ptr<pdw_extractor>;
    using options = options_of<rate_options,
                               tuning_options,
                               stored_format_options,
                               detection_options,
                               extractor_files,
                               device_options,
                               floor_options,
                               preset_options,
                               clock_options,
                               channel_options,
                               measurement_options,
                               extractor_stages,
                               sorting_options,
                               waiting_options>;

    static sptr make(const options& settings);

    /// What ended the latest run of any block inside, or null.
    virtual std::exception_ptr error() = 0;

    virtual bool is_running() const = 0;
    virtual std::string device() const = 0;
    virtual detector_statistics statistics() const = 0;

    /// As emitter_sorter's. Throws a parameter_error if there is none.
    virtual std::vector<emitter_summary> emitters() const = 0;

    /// As pdw_sink's and pulse_detector's.
    virtual std::int64_t count() const = 0;
    virtual void finish() = 0;

protected:
    using gr::hier_block2::hier_block2;
};

} // namespace gr::gpudsp
