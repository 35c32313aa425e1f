// SPDX-License-Identifier: GPL-3.0-or-later
// The engines give the same PDWs however their input is cut.

#include "pulse/detector.h"
#include "pulse/pulse_pairing.h"
#include "qa_device.h"

#include <boost/test/unit_test.hpp>

#include <random>

namespace gr::gpudsp {
namespace {

using chunk_sizes = std::function<int64_t()>;

/// Pulses of every width and strength, some nearly touching, and one at either end.
std::vector<cfloat> make_scene(int count)
{
    std::mt19937 random(7);
    std::normal_distribution<float> noise(0, 0.01F);
    std::uniform_real_distribution<float> unit(0, 1);
    std::vector<cfloat> samples(count);
    for (auto& sample : samples)
        sample = { noise(random) + 0.02F, noise(random) };
    const auto add_pulse = [&](int start, int width, float amplitude) {
        const float step = 6 * unit(random) - 3;
        for (int k = 0; k < width && start + k < count; ++k) {
            samples[start + k].re += amplitude * std::cos(step * static_cast<float>(k));
            samples[start + k].im += amplitude * std::sin(step * static_cast<float>(k));
        }
    };
    for (int start = 0; start < count - 3000;) {
        const auto width = static_cast<int>(std::pow(2000.0F, unit(random))) + 3;
        add_pulse(start, width, 0.05F + 0.5F * unit(random));
        start += width + static_cast<int>(std::pow(3000.0F, unit(random)));
    }
    add_pulse(count - 50, 50, 0.5F);
    return samples;
}

std::vector<pdw> extract(const std::vector<cfloat>& scene,
                         const detection_options& options,
                         const chunk_sizes& next_size)
{
    const auto queue = device_under_test().make_stream();
    const auto total = static_cast<int64_t>(scene.size());
    buffer<cfloat> input(*queue);
    buffer<pdw> output(*queue);
    upload(*queue, scene, input);
    detector finder(*queue, make_rules(options, {}, {}, {}), sample_format::cf32, total,
                    detector::output::packed);
    analyser measurer(*queue, 1, 0);
    pulse_pairing pairing(*queue, measurer, 0);

    std::vector<pdw> words;
    for (int64_t first = 0; first < total;) {
        const int64_t count = std::min(next_size(), total - first);
        finder.begin(input.data() + first, count, first + count == total);
        const detections found = finder.finish();
        first += count;

        // The packed stream is cut anew, as a ring would cut it.
        pairing.add_records(found.records, found.count);
        for (int64_t next = found.samples.begin; next < found.samples.end;) {
            const int64_t part = std::min(next_size() + 100, found.samples.end - next);
            const int64_t measured =
                pairing.advance(found.samples.address(next, sizeof(cfloat)), part,
                                found.count, output.reserve(found.count), nullptr);
            append_download(*queue, output.data(), measured, words);
            next += part;
        }
    }
    return words;
}

void check_same(const std::vector<pdw>& whole, const std::vector<pdw>& cut)
{
    BOOST_TEST_REQUIRE(whole.size() > 20U);
    BOOST_TEST_REQUIRE(cut.size() == whole.size());
    for (std::size_t index = 0; index < whole.size(); ++index) {
        const pdw& a = whole[index];
        const pdw& b = cut[index];
        BOOST_TEST_REQUIRE(a.start_sample == b.start_sample);
        BOOST_TEST_REQUIRE(a.width_samples == b.width_samples);
        BOOST_TEST(a.flags == b.flags);
        BOOST_TEST(a.toa_s == b.toa_s);
        BOOST_TEST(a.width_s == b.width_s);
        BOOST_TEST((index == 0 || a.pri_s == b.pri_s));
        BOOST_TEST(std::abs(a.snr_db - b.snr_db) < 1e-3);
        BOOST_TEST(std::abs(a.amplitude - b.amplitude) < 1e-6);
        BOOST_TEST(std::abs(a.frequency_hz - b.frequency_hz) * a.width_s < 1e-3);
    }
}

void check_chunkings(const detection_options& options)
{
    const auto every = [](int64_t size) { return [size] { return size; }; };
    const auto scene = make_scene(400'000);
    const auto whole = extract(scene, options, every(INT32_MAX));
    check_same(whole, extract(scene, options, every(4096)));
    std::mt19937 random(3);
    check_same(whole, extract(scene, options, [&] {
                   return static_cast<int64_t>(random() % (1U << (random() % 17)));
               }));

    // Just long enough for pulses to be decided before the stream ends.
    const auto brief = make_scene(options.threshold ? 20'000 : 45'000);
    const auto brief_whole = extract(brief, options, every(INT32_MAX));
    check_same(brief_whole, extract(brief, options, every(7)));
    check_same(brief_whole, extract(brief, options, every(1)));
}

} // namespace

BOOST_AUTO_TEST_CASE(automatic_threshold_ignores_chunking) { check_chunkings({}); }

BOOST_AUTO_TEST_CASE(fixed_threshold_ignores_chunking)
{
    detection_options options;
    options.threshold = level{ 0.1 };
    check_chunkings(options);
}

BOOST_AUTO_TEST_CASE(hysteresis_and_gaps_ignore_chunking)
{
    detection_options options;
    options.threshold = level{ 0.1 };
    options.hysteresis = 6;
    options.min_gap = { 5 };
    options.max_width = { 1500 };
    check_chunkings(options);
}

} // namespace gr::gpudsp
