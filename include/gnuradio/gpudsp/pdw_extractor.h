// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/options.h>
#include <gnuradio/gpudsp/pulse.h>
#include <gnuradio/hier_block2.h>

#include <exception>

namespace gr::gpudsp {

struct extractor_files {
    std::string recording;
    std::string output;

    static constexpr auto parameters()
    {
        using self = extractor_files;
        return std::tuple{
            parameter{ "recording", &self::recording, "",
                       "a raw IQ file to read in place of the input port" },
            parameter{ "output", &self::output, "",
                       "a CSV file to write, or - for standard output" },
        };
    }
};

/// iq_source (with `recording`), pulse_detector, pulse_fft and pdw_sink (with `output`)
/// in one block. Its output port carries the PDWs, and may be left unconnected
/// with `output`. With both files the block has no ports.
class GPUDSP_API pdw_extractor : public gr::hier_block2
{
public:
    using sptr = std::shared_ptr<pdw_extractor>;
    using options = options_of<rate_options,
                               tuning_options,
                               format_options,
                               detection_options,
                               extractor_files,
                               device_options,
                               floor_options>;

    static sptr make(const options& settings);

    /// What ended the latest run of any block inside, or null.
    virtual std::exception_ptr error() = 0;

    virtual std::string device() const = 0;
    virtual detector_statistics statistics() const = 0;

protected:
    using gr::hier_block2::hier_block2;
};

} // namespace gr::gpudsp
