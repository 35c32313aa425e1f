// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/block.h>
#include <gnuradio/gpudsp/options.h>

namespace gr::gpudsp {

/// Plays a raw IQ file, unconverted: one item is one complex sample in the file's format.
/// The format defaults to the file's extension. Each run starts again at `offset`.
class GPUDSP_API iq_source : public block
{
public:
    using sptr = std::shared_ptr<iq_source>;
    using options = options_of<format_options, playback_options, device_options>;

    static sptr make(const std::string& path, const options& settings = {});

    virtual sample_format format() const = 0;

    /// Samples in one pass over the chosen part of the file.
    virtual std::int64_t length() const = 0;

    /// Bytes of an incomplete last sample, which are left out.
    virtual std::int64_t trailing_bytes() const = 0;

    /// Ends the stream as the file's end would, so that nothing in flight is lost.
    virtual void finish() = 0;

protected:
    using block::block;
};

} // namespace gr::gpudsp
