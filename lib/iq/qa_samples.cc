// SPDX-License-Identifier: GPL-3.0-or-later
#include "compute/history.h"
#include "iq/converter.h"
#include "qa_device.h"

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <numeric>
#include <random>

namespace gr::gpudsp {

BOOST_AUTO_TEST_CASE(every_offset_byte_converts_as_a_division_would)
{
    const auto queue = device_under_test().make_stream();
    std::vector<std::uint8_t> bytes(256);
    std::iota(bytes.begin(), bytes.end(), 0);
    buffer<std::uint8_t> input(*queue);
    buffer<cfloat> output(*queue);
    upload(*queue, bytes, input);
    convert_samples(*queue, sample_format::cu8, input.data(), 128, output.reserve(128));

    std::vector<float> floats;
    append_download(*queue, &output.data()->re, 256, floats);
    for (const std::uint8_t byte : bytes)
        BOOST_TEST(floats[byte] == (static_cast<float>(byte) - 127.5F) / 127.5F);
}

BOOST_AUTO_TEST_CASE(history_holds_exactly_what_it_was_told_to_keep)
{
    const auto queue = device_under_test().make_stream();
    std::vector<uint32_t> ramp(200'000);
    std::iota(ramp.begin(), ramp.end(), 0);
    buffer<uint32_t> input(*queue);
    upload(*queue, ramp, input);

    std::mt19937 random(1);
    gpudsp::history history(*queue, sizeof(uint32_t), 0, 16);
    while (history.end() < 190'000) {
        const auto count = static_cast<int64_t>(random() % 3000);
        const item_view view = history.extended_by(input.data() + history.end(), count);
        const auto dropped = static_cast<int64_t>(random() % 2 * (random() % 5000));
        history.keep(view, view.begin + dropped);

        // The view must outlast keep(), since queued work may still read it.
        std::vector<uint32_t> kept;
        append_download(*queue, reinterpret_cast<const uint32_t*>(view.kept),
                        view.split - view.begin, kept);
        BOOST_REQUIRE(std::equal(kept.begin(), kept.end(), ramp.begin() + view.begin));
        BOOST_REQUIRE(history.begin() == std::min(view.begin + dropped, view.end));
    }
}

} // namespace gr::gpudsp
