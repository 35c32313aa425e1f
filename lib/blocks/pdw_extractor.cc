// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/gpudsp/iq_source.h>
#include <gnuradio/gpudsp/pdw_extractor.h>
#include <gnuradio/gpudsp/pdw_sink.h>
#include <gnuradio/gpudsp/pulse_detector.h>
#include <gnuradio/gpudsp/pulse_fft.h>
#include <gnuradio/io_signature.h>

namespace gr::gpudsp {
namespace {

/// The groups of settings that a part shares with the whole.
template <class... Groups>
void copy_shared(options_of<Groups...>& part, const pdw_extractor::options& whole)
{
    const auto copy = [&](auto& group) {
        using group_type = std::decay_t<decltype(group)>;
        if constexpr (std::is_base_of_v<group_type, pdw_extractor::options>)
            group = whole;
    };
    (copy(static_cast<Groups&>(part)), ...);
}

template <class Block>
typename Block::options options_for(const pdw_extractor::options& whole)
{
    typename Block::options part;
    copy_shared(part, whole);
    return part;
}

/// The optional ones are null when absent.
struct extractor_parts {
    iq_source::sptr source;
    pulse_detector::sptr detector;
    pulse_fft::sptr fft;
    pdw_sink::sptr sink;

    /// GNU Radio runs an unconnected block only if it has no ports at all.
    bool stands_alone() const { return source && sink; }
};

class pdw_extractor_impl final : public pdw_extractor
{
public:
    explicit pdw_extractor_impl(const extractor_parts& parts)
        : pdw_extractor("pdw_extractor",
                        parts.source ? gr::io_signature::make(0, 0, 0)
                                     : parts.detector->input_signature(),
                        parts.stands_alone() ? gr::io_signature::make(0, 0, 0)
                                             : gr::io_signature::make(1, 1, sizeof(pdw))),
          d_parts(parts)
    {
        connect(parts.source ? gr::basic_block_sptr(parts.source) : self(), 0,
                parts.detector, 0);
        connect(parts.detector, 0, parts.fft, 0);
        connect(parts.detector, 1, parts.fft, 1);
        if (!parts.stands_alone())
            connect(parts.fft, 0, self(), 0);
        if (parts.sink)
            connect(parts.fft, 0, parts.sink, 0);
    }

    std::exception_ptr error() override
    {
        std::exception_ptr first;
        for (const auto& part : std::initializer_list<std::shared_ptr<block>>{
                 d_parts.source, d_parts.detector, d_parts.fft, d_parts.sink })
            if (const auto cause = part ? part->error() : nullptr; !first)
                first = cause;
        return first;
    }

    std::string device() const override { return d_parts.detector->device(); }
    detector_statistics statistics() const override
    {
        return d_parts.detector->statistics();
    }

private:
    extractor_parts d_parts;
};

} // namespace

pdw_extractor::sptr pdw_extractor::make(const options& settings)
{
    settings.required_rate("pdw_extractor");
    extractor_parts parts;
    auto detection = options_for<pulse_detector>(settings);
    if (!settings.recording.empty()) {
        parts.source =
            iq_source::make(settings.recording, options_for<iq_source>(settings));
        detection.format = parts.source->format();
    }
    parts.detector = pulse_detector::make(detection);
    parts.fft = pulse_fft::make(options_for<pulse_fft>(settings));
    if (!settings.output.empty())
        parts.sink = pdw_sink::make(settings.output);
    return gnuradio::make_block_sptr<pdw_extractor_impl>(parts);
}

} // namespace gr::gpudsp
