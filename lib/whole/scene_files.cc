// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/metered_call.h"
#include "io/file_names.h"
#include "io/pdw_output.h"
#include "io/recording_writer.h"
#include "io/sigmf_writer.h"
#include "scene/renderer.h"

#include <future>

namespace gr::gpudsp {
namespace {

namespace fs = std::filesystem;
using reporter = std::function<void(int64_t, int64_t)>;

bool is_sigmf(const std::string& path)
{
    return extension_of(path) == "sigmf-data" || extension_of(path) == "sigmf-meta";
}

std::string with_extension(const std::string& path, const char* extension)
{
    return fs::path(path).replace_extension(extension);
}

recording_writer make_writer(const std::string& path, const scene_options& scene)
{
    signal_layout layout{};
    layout.channels = 1;
    layout.complex = true;
    if (is_sigmf(path))
        return { with_extension(path, "sigmf-data"), layout, sample_format::cs16 };
    const auto named = read_name(path).format;
    if (extension_of(path) == "wav") {
        if (scene.sample_rate != std::floor(scene.sample_rate) ||
            scene.sample_rate > INT32_MAX / 8)
            throw parameter_error(
                fmt::format("sample_rate is {}, which a WAV file cannot hold; give a "
                            "whole number up to {}, or write SigMF",
                            scene.sample_rate, INT32_MAX / 8));
        layout.rate = static_cast<int>(scene.sample_rate);
    } else if (!named || !named->as_it_is()) {
        throw parameter_error(
            fmt::format("the name '{}' does not say how to store the samples; end it in "
                        ".sigmf-data, .wav, .sc16q11, .cs16, .cs8, .cu8 or .cf32",
                        path));
    }
    return { path, layout, scene_length(scene) };
}

void write_samples(recording_writer& writer,
                   stream& queue,
                   const scene_options& scene,
                   const reporter& report)
{
    constexpr int64_t batch = 1 << 18;
    scene_renderer renderer(queue, scene);
    buffer<cfloat> on_device(queue);
    buffer<cfloat> on_host(queue, memory_kind::pinned);
    on_host.reserve(2 * batch);
    std::future<void> writing;
    for (std::vector<pdw> unused; renderer.samples_left() > 0; unused.clear()) {
        const int64_t count = std::min(batch, renderer.samples_left());
        metered_call call("synth", queue);
        call.set_batch(count);
        cfloat* samples = on_host.data() + renderer.position() % (2 * batch);
        renderer.render(count, on_device.reserve(batch), unused);
        queue.download(samples, on_device.data(), count * sizeof(cfloat));
        queue.synchronize();
        if (writing.valid())
            writing.get();
        writing = std::async(std::launch::async, [&writer, samples, count] {
            writer.write(&samples->re, count, 1);
        });
        report(renderer.position(), scene_length(scene));
    }
    if (writing.valid())
        writing.get();
    writer.close();
}

void write_recording(const std::string& path,
                     const scene_settings& settings,
                     const reporter& report)
{
    recording_writer writer = make_writer(path, settings);
    std::optional<sigmf_writer> metadata;
    if (is_sigmf(path)) {
        json rest = new_sigmf(sample_format::cs16, settings.sample_rate);
        rest["global"]["core:description"] =
            fmt::format("A simulated scene of {} emitters, from seed {}",
                        settings.emitters, settings.seed);
        metadata.emplace(with_extension(path, "sigmf-meta"), rest);
        metadata->begin_list("captures");
        metadata->add_entry(
            { { "core:sample_start", 0 }, { "core:frequency", settings.center } });
        metadata->begin_list("annotations");
    }
    write_samples(writer, *choose_device(settings.device).make_stream(), settings,
                  report);
    if (writer.clipped_peak())
        throw file_error(
            fmt::format("pulses that coincide would clip in '{}', so nothing is written; "
                        "write a .cf32 file, or give another seed",
                        path));
    if (metadata)
        metadata->commit();
    writer.commit();
}

int64_t write_truth(const std::vector<std::unique_ptr<pdw_output>>& outputs,
                    const scene_options& scene,
                    const reporter& report)
{
    constexpr int64_t batch = 1 << 26;
    const int64_t length = scene_length(scene);
    for (const auto& output : outputs)
        output->begin({ scene.sample_rate, nullptr, nullptr });
    pulse_schedule schedule(scene);
    int64_t count = 0;
    for (int64_t done = 0; done < length; done += batch) {
        std::vector<scene_pulse> pulses;
        std::vector<pdw> truths;
        schedule.advance_to(done + batch, pulses, truths);
        const auto more = static_cast<int64_t>(truths.size());
        for (const auto& output : outputs)
            if (more > 0)
                output->write(truths.data(), more);
        count += more;
        report(std::min(done + batch, length), length);
    }
    for (const auto& output : outputs)
        output->settle(true);
    return count;
}

} // namespace

scene_counts write_scene(const std::string& recording,
                         const std::vector<std::string>& truths,
                         const scene_settings& given,
                         const reporter& report)
{
    constexpr double usual_samples = 5e6;
    scene_settings settings = validated(given);
    settings.duration = given.duration.value_or(usual_samples / given.sample_rate);
    const int64_t length = scene_length(settings);
    std::vector<std::string> paths = truths;
    if (!recording.empty())
        paths.push_back(is_sigmf(recording) ? with_extension(recording, "sigmf-data")
                                            : recording);
    check_distinct(paths);
    for (const std::string& path : truths)
        if (is_sigmf(path) && !(is_sigmf(recording) &&
                                fs::absolute(path).lexically_normal() ==
                                    fs::absolute(with_extension(recording, "sigmf-meta"))
                                        .lexically_normal()))
            throw parameter_error(
                fmt::format("'{}' would gather the pulses of several scenes; annotate "
                            "the scene's own SigMF recording, or write CSV, .h5 or .npy",
                            path));
    std::vector<std::unique_ptr<pdw_output>> outputs;
    std::transform(truths.begin(), truths.end(), std::back_inserter(outputs),
                   make_pdw_output);
    if (!recording.empty())
        write_recording(recording, settings, report);
    try {
        return { length, write_truth(outputs, settings, report) };
    } catch (...) {
        // They can be made again. SigMF metadata changes only when it is whole.
        for (const std::string& path : truths)
            if (std::error_code ignored;
                path != "-" && !is_sigmf(path) &&
                fs::is_regular_file(fs::symlink_status(path, ignored)))
                fs::remove(path, ignored);
        throw;
    }
}

} // namespace gr::gpudsp
