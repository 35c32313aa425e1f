// SPDX-License-Identifier: GPL-3.0-or-later
#include "io/pulse_recording.h"
#include <fmt/format.h>
#include <gnuradio/gpudsp/emitter_sorter.h>
#include <gnuradio/gpudsp/iq_source.h>
#include <gnuradio/gpudsp/pdw_extractor.h>
#include <gnuradio/gpudsp/pdw_sink.h>
#include <gnuradio/gpudsp/pulse_detector.h>
#include <gnuradio/gpudsp/pulse_fft.h>
#include <gnuradio/gpudsp/pulse_sink.h>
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

struct extractor_parts {
    iq_source::sptr source; ///< null without a recording
    pulse_detector::sptr detector;
    pulse_fft::sptr fft;
    emitter_sorter::sptr sorter; ///< null without `emitters`
    pdw_sink::sptr sink;
    std::vector<pulse_sink::sptr> pulse_sinks;

    /// GNU Radio runs an unconnected block only if it has no stream ports at all.
    bool stands_alone = false;

    std::vector<std::shared_ptr<block>> all() const
    {
        std::vector<std::shared_ptr<block>> parts{ detector, fft, sink };
        parts.insert(parts.begin(), source ? 1 : 0, source);
        parts.insert(parts.end(), sorter ? 1 : 0, sorter);
        parts.insert(parts.end(), pulse_sinks.begin(), pulse_sinks.end());
        return parts;
    }
};

sample_format port_format(const pdw_extractor::options& settings)
{
    if (settings.channel || settings.swap_iq)
        throw parameter_error("channel and swap_iq apply to a recording; give one");
    const stored_format format = settings.format.value_or(sample_format::cf32);
    if (!format.as_it_is())
        throw parameter_error(
            fmt::format("format is {}, which only a recording can be; on "
                        "a stream give sc16q11, cs16, cs8, cu8 or cf32",
                        text::show(format)));
    return format.on_stream();
}

void make_sinks(const extractor_files& files, extractor_parts& parts)
{
    std::vector<std::string> paths = files.more_outputs;
    if (!files.output.empty())
        paths.insert(paths.begin(), files.output);
    parts.stands_alone = parts.source && !paths.empty();
    const auto of_samples =
        std::stable_partition(paths.begin(), paths.end(), [](const auto& path) {
            return extension_of(path) != "sigmf-data";
        });
    std::vector<std::string> written = paths;
    std::transform(of_samples, paths.end(), std::back_inserter(written),
                   pulse_recording::metadata_path);
    check_distinct(written);
    parts.sink = pdw_sink::make(std::vector(paths.begin(), of_samples));
    std::transform(of_samples, paths.end(), std::back_inserter(parts.pulse_sinks),
                   pulse_sink::make);
}

class pdw_extractor_impl final : public pdw_extractor
{
public:
    explicit pdw_extractor_impl(const extractor_parts& parts)
        : pdw_extractor("pdw_extractor",
                        parts.source ? gr::io_signature::make(0, 0, 0)
                                     : parts.detector->input_signature(),
                        parts.stands_alone ? gr::io_signature::make(0, 0, 0)
                                           : gr::io_signature::make(1, 1, sizeof(pdw))),
          d_parts(parts)
    {
        connect(parts.source ? gr::basic_block_sptr(parts.source) : self(), 0,
                parts.detector, 0);
        connect(parts.detector, 0, parts.fft, 0);
        connect(parts.detector, 1, parts.fft, 1);
        gr::basic_block_sptr words = parts.fft;
        if (parts.sorter) {
            connect(parts.fft, 0, parts.sorter, 0);
            words = parts.sorter;
        }
        connect(words, 0, parts.sink, 0);
        if (!parts.stands_alone)
            connect(words, 0, self(), 0);
        for (const auto& sink : parts.pulse_sinks) {
            connect(words, 0, sink, 0);
            connect(parts.detector, 0, sink, 1);
            connect(parts.detector, 1, sink, 2);
        }
        message_port_register_hier_in(pmt::intern("cmd"));
        message_port_register_hier_out(pmt::intern("pdws"));
        // GNU Radio keeps these ends, so with self() the block would own itself forever.
        const gr::basic_block_sptr unowned(gr::basic_block_sptr(), this);
        msg_connect(unowned, "cmd", parts.detector, "cmd");
        msg_connect(parts.sink, "pdws", unowned, "pdws");
    }

    std::exception_ptr error() override
    {
        std::exception_ptr first;
        for (const auto& part : d_parts.all())
            if (const auto cause = part->error(); !first)
                first = cause;
        return first;
    }

    bool is_running() const override
    {
        const auto all = d_parts.all();
        return std::any_of(all.begin(), all.end(), std::mem_fn(&block::is_running));
    }

    std::string device() const override { return d_parts.detector->device(); }
    detector_statistics statistics() const override
    {
        return d_parts.detector->statistics();
    }

    std::vector<emitter_summary> emitters() const override
    {
        if (!d_parts.sorter)
            throw parameter_error("emitters is off, so this block does not sort pulses");
        return d_parts.sorter->emitters();
    }

    int64_t count() const override { return d_parts.sink->count(); }
    void finish() override { d_parts.detector->finish(); }
    void set(const setting_texts& settings) override { d_parts.detector->set(settings); }

private:
    extractor_parts d_parts;
};

} // namespace

pdw_extractor::sptr pdw_extractor::make(const options& settings)
{
    extractor_parts parts;
    options whole = validated(settings);
    if (!settings.recording.empty()) {
        parts.source =
            iq_source::make(settings.recording, options_for<iq_source>(settings));
        whole.sample_rate = parts.source->sample_rate();
    }
    whole.required_rate("pdw_extractor");
    auto detection = options_for<pulse_detector>(whole);
    detection.format = parts.source ? parts.source->format() : port_format(settings);
    parts.detector = pulse_detector::make(detection);
    parts.fft = pulse_fft::make(options_for<pulse_fft>(whole));
    if (settings.emitters)
        parts.sorter = emitter_sorter::make(options_for<emitter_sorter>(whole));
    make_sinks(settings, parts); // last, so that a bad setting leaves no file behind
    return gnuradio::make_block_sptr<pdw_extractor_impl>(parts);
}

} // namespace gr::gpudsp
