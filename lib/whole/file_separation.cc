// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/metered_call.h"
#include "io/recording_writer.h"
#include "iq/converter.h"
#include "spectral/separation.h"

#include <gnuradio/gpudsp/file_separation.h>
#include <gnuradio/gpudsp/profile.h>

#include <fmt/format.h>

#include <climits>
#include <future>
#include <list>
#include <utility>

namespace gr::gpudsp {
namespace {

/// One part's way from the device to its file.
struct part_output {
    part_output(stream& queue,
                int index,
                const std::string& path,
                const signal_layout& layout,
                std::optional<int64_t> length)
        : part(index),
          writer(path, layout, length),
          on_device(queue),
          on_host(queue, memory_kind::pinned)
    {
    }

    int part;
    recording_writer writer;
    buffer<float> on_device;
    buffer<float> on_host;
    std::future<void> writing; ///< is waited for before the others go
};

/// Shows in a profile when the files set the pace.
template <class Result>
Result awaited(std::future<Result>& pending, const char* name)
{
    metered_call::before_idling();
    const named_range range(name);
    return pending.get();
}

class file_separation_impl final : public file_separation
{
public:
    file_separation_impl(const std::string& input,
                         const output_paths& outputs,
                         const options& settings)
        : d_reader(input, settings.format, settings.iq),
          d_framing(framing(
              { d_reader.layout().complex ? signal_type::complex : signal_type::real },
              settings,
              settings,
              settings)),
          d_gain(settings.gain),
          d_stream(choose_device(settings.device).make_stream()),
          d_stage(*d_stream, d_framing, settings)
    {
        signal_layout layout = d_reader.layout();
        if (settings.sample_rate) {
            detail::check_range("sample_rate", *settings.sample_rate, 1, INT_MAX);
            layout.rate = static_cast<int>(std::lround(*settings.sample_rate));
        }
        for (int part = 0; part < mask_output::parts; ++part)
            if (!outputs[part].empty())
                check_distinct(d_outputs.emplace_back(*d_stream, part, outputs[part],
                                                      layout, length()));
        if (d_outputs.empty())
            throw parameter_error("no output is named; give a file for one part or more");
        const bool leaves_some =
            settings.margin.harmonic * settings.margin.percussive > 1 + 1e-9 ||
            std::isinf(settings.power);
        if (!outputs[mask_output::residual].empty() && !leaves_some)
            throw parameter_error("residual would be silent, since the other two parts "
                                  "take everything; give a margin above 1");
    }

    std::string device() const override { return d_stream->owner().name(); }
    int channels() const override { return d_reader.layout().channels; }
    std::optional<int64_t> length() const override { return d_reader.length(); }
    std::vector<std::string> warnings() const override { return d_reader.warnings(); }

    // Decoding, separating and each part's encoding go on side by side.
    int64_t run(const std::function<void(int64_t)>& report) override
    {
        d_stage.reset(channels());
        const int64_t batch = batch_samples();
        buffer<char> read[] = { buffer<char>(*d_stream, memory_kind::pinned),
                                buffer<char>(*d_stream, memory_kind::pinned) };
        const auto start_reading = [&](int side) {
            char* to = read[side].reserve(batch * channels() * d_reader.item_bytes());
            return std::async(std::launch::async,
                              [this, to, batch] { return d_reader.read(to, batch); });
        };
        auto reading = start_reading(0);
        int64_t total = 0;
        for (int side = 0; reading.valid(); side = 1 - side) {
            metered_call call("separate", *d_stream);
            const int64_t count = awaited(reading, "waiting for the input");
            call.set_batch(count);
            if (count == batch)
                reading = start_reading(1 - side);
            separate(as_floats(read[side].data(), count), count, count < batch);
            report(total += count);
        }
        while (!d_stage.finished())
            separate(nullptr, 0, true);
        commit();
        return total;
    }

private:
    void check_distinct(const part_output& added) const
    {
        std::error_code absent;
        if (std::filesystem::equivalent(d_reader.data_path(), added.writer.target(),
                                        absent))
            throw parameter_error(
                fmt::format("the output '{}' is also the input; write to another file",
                            added.writer.path()));
        for (const auto& other : d_outputs)
            if (&other != &added && other.writer.target() == added.writer.target())
                throw parameter_error(
                    fmt::format("two parts would go to '{}'; give each its own file",
                                added.writer.path()));
    }

    /// Enough to be worth a thread, and on a GPU no more than a quick start allows.
    int64_t batch_samples() const
    {
        const int64_t usual = d_stage.pace().batch;
        const int64_t all = d_stream->owner().gpu() >= 0 ? usual / 8 : usual * 4;
        return std::max(all / channels(),
                        std::min(usual / channels(), lane_count * d_framing.hop));
    }

    const void* as_floats(const char* read, int64_t count)
    {
        const int64_t bytes = count * channels() * d_reader.item_bytes();
        if (!d_stream->owner().is_host()) {
            d_stream->upload(d_uploaded.reserve(bytes), read, bytes);
            read = d_uploaded.data();
        }
        const auto format = d_reader.integer_format();
        if (!format)
            return read;
        convert_samples(*d_stream, *format, read, count, d_converted.reserve(count));
        return d_converted.data();
    }

    void separate(const void* samples, int64_t count, bool last)
    {
        const int64_t made = d_stage.output_count(count, last);
        const int64_t floats = made * channels() * d_framing.parts();
        stage_outputs to{};
        for (auto& output : d_outputs)
            to[output.part] = output.on_device.reserve(floats + 1);
        d_stage.push(samples, count, last, to);
        for (auto& output : d_outputs) {
            if (output.writing.valid())
                awaited(output.writing, "waiting for an output");
            d_stream->download(output.on_host.reserve(floats), to[output.part],
                               floats * sizeof(float));
        }
        d_stream->synchronize();
        const auto gain = static_cast<float>(std::pow(10.0, d_gain / 20));
        for (auto& output : d_outputs)
            output.writing = std::async(std::launch::async, [&output, made, gain] {
                output.writer.write(output.on_host.data(), made, gain);
            });
    }

    void commit()
    {
        const recording_writer* loudest = nullptr;
        float peak = 1;
        for (auto& output : d_outputs) {
            output.writing.get();
            output.writer.close();
            if (const float own = output.writer.clipped_peak().value_or(0);
                !(own <= peak)) {
                loudest = &output.writer;
                peak = own;
            }
        }
        if (loudest != nullptr && !std::isfinite(peak))
            throw file_error(
                fmt::format("'{}' cannot hold the input's NaN or infinite samples, so "
                            "nothing is written; write a .wav or .cf32 file",
                            loudest->path()));
        if (loudest != nullptr)
            throw file_error(fmt::format(
                "'{}' would clip, at {:.3g} times full scale, so nothing is written; "
                "give --gain {:.1f} (dB), or write a .wav or .cf32 file",
                loudest->path(), peak,
                std::floor(10 * d_gain - 200 * std::log10(peak) - 0.01) / 10));
        for (auto& output : d_outputs)
            output.writer.commit();
    }

    recording_reader d_reader;
    framing d_framing;
    double d_gain;
    std::unique_ptr<stream> d_stream;
    separation_stage d_stage;
    buffer<char> d_uploaded{ *d_stream };
    buffer<cfloat> d_converted{ *d_stream };
    std::list<part_output> d_outputs;
};

} // namespace

std::unique_ptr<file_separation> file_separation::make(const std::string& input,
                                                       const output_paths& outputs,
                                                       const options& settings)
{
    return std::make_unique<file_separation_impl>(input, outputs, validated(settings));
}

} // namespace gr::gpudsp
