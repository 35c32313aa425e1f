// SPDX-License-Identifier: GPL-3.0-or-later
#include "qa_device.h"
#include "spectral/separation.h"

#include <boost/test/unit_test.hpp>

#include <random>

namespace gr::gpudsp {
namespace {

using channels = std::vector<std::vector<float>>;

/// The percussive part, from calls of up to `longest` samples.
channels separate(stream& queue,
                  stage& engine,
                  int parts,
                  const channels& input,
                  int64_t longest,
                  std::mt19937& random)
{
    const auto count = static_cast<int64_t>(input.size());
    const auto length = static_cast<int64_t>(input[0].size()) / parts;
    channels output(count);
    buffer<float> in(queue);
    buffer<float> out(queue);
    engine.reset(count);
    for (int64_t done = 0; !engine.finished();) {
        const int64_t taken = std::min<int64_t>(
            longest >= length ? length : random() % (longest + 1), length - done);
        std::vector<float> piece;
        for (const auto& channel : input)
            piece.insert(piece.end(), channel.begin() + done * parts,
                         channel.begin() + (done + taken) * parts);
        upload(queue, piece, in);
        const bool last = longest >= length || done == length;
        done += taken;
        const int64_t made = engine.output_count(taken, last) * parts;
        engine.push(in.data(), taken, last, { nullptr, out.reserve(made * count + 1) });
        for (int64_t channel = 0; channel < count; ++channel)
            append_download(queue, out.data() + channel * made, made, output[channel]);
    }
    return output;
}

} // namespace

BOOST_AUTO_TEST_CASE(separation_has_the_same_bits_for_any_chunking)
{
    const auto queue = device_under_test().make_stream();
    std::mt19937 random(1);
    std::normal_distribution<float> noise;
    for (int round = 0; round < 30; ++round) {
        const frame_options frame{ static_cast<int64_t>(16 + random() % 150 * 2) };
        overlap_options overlap;
        const int64_t longest_hop = round % 3 == 0 ? 3 : frame.fft_size;
        overlap.hop = 1 + random() % longest_hop;
        overlap.window.name = "hamming";
        const framing frames(
            { round % 2 == 0 ? signal_type::real : signal_type::complex }, frame, overlap,
            { static_cast<edge_mode>(round % 5) });
        mask_options mask;
        mask.kernel = { static_cast<int64_t>(3 + random() % 70 * 2),
                        static_cast<int64_t>(3 + random() % 40 * 2) };
        separation_stage engine(*queue, frames, mask);

        const auto length = static_cast<int64_t>(1 + random() % (300 * frames.hop));
        channels input(1 + round % 4, std::vector<float>(length * frames.parts()));
        for (auto& channel : input)
            for (float& value : channel)
                value = noise(random);

        channels whole;
        for (const auto& channel : input)
            whole.push_back(
                separate(*queue, engine, frames.parts(), { channel }, length, random)[0]);
        BOOST_REQUIRE(whole[0].size() == input[0].size());
        for (const int64_t longest : { 2 * frames.hop, 1 + length / 3, length })
            BOOST_REQUIRE_MESSAGE(
                separate(*queue, engine, frames.parts(), input, longest, random) == whole,
                "round " << round << ", calls of up to " << longest);
    }
}

} // namespace gr::gpudsp
