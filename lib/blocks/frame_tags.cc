// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/frame_tags.h"

#include <fmt/format.h>

#include <algorithm>
#include <list>

namespace gr::gpudsp::frame_tags {
namespace {

const pmt::pmt_t settings_key = pmt::intern("stft_settings");
const pmt::pmt_t end_key = pmt::intern("stft_end");
const pmt::pmt_t place_key = pmt::intern("stft_place");

gr::tag_t make_tag(uint64_t offset, const pmt::pmt_t& key, const pmt::pmt_t& value)
{
    gr::tag_t tag;
    tag.offset = offset;
    tag.key = key;
    tag.value = value;
    return tag;
}

using setting_list = std::vector<std::pair<const char*, pmt::pmt_t>>;

setting_list
list_settings(const frame_fft& fft, const framing* frames, stft_output output)
{
    setting_list list{
        { "output", pmt::intern(text::show(output)) },
        { "type",
          pmt::intern(text::show(fft.real ? signal_type::real : signal_type::complex)) },
        { "fft_size", pmt::from_long(fft.size) },
    };
    if (frames != nullptr) {
        std::vector<float> taps(fft.size);
        for (int tap = 0; tap < fft.size; ++tap)
            taps[tap] = frames->window->analysis.values[tap * frames->parts()];
        list.emplace_back("hop", pmt::from_long(frames->hop));
        list.emplace_back("window", pmt::init_f32vector(taps.size(), taps));
    }
    return list;
}

} // namespace

gr::tag_t settings(const framing& frames, stft_output output)
{
    pmt::pmt_t all = pmt::make_dict();
    for (const auto& [name, value] : list_settings(frames.fft(), &frames, output))
        all = pmt::dict_add(all, pmt::intern(name), value);
    return make_tag(0, settings_key, all);
}

gr::tag_t end(int64_t frame_count, int64_t hop, int64_t length)
{
    const int64_t last = frame_count - 1;
    return make_tag(last, end_key, pmt::from_long(length - last * hop));
}

std::optional<int64_t> closing_frame(const std::vector<gr::tag_t>& tags)
{
    for (const auto& tag : tags)
        if (tag.key == end_key && pmt::to_long(tag.value) < 0)
            return static_cast<int64_t>(tag.offset);
    return std::nullopt;
}

void to_frames(std::vector<gr::tag_t>& tags, int64_t hop)
{
    std::vector<gr::tag_t> moved;
    for (const auto& tag : tags) {
        const uint64_t frame = tag.offset / hop;
        if (const auto place = static_cast<long>(tag.offset % hop); place > 0)
            moved.push_back(
                make_tag(frame, place_key,
                         pmt::make_tuple(tag.key, tag.value, pmt::from_long(place))));
        moved.push_back(tag);
        moved.back().offset = frame;
    }
    tags = std::move(moved);
}

// A place names its tag, since blocks in between may add tags or drop them.
std::optional<stream_end> to_samples(std::vector<gr::tag_t>& tags, int64_t hop)
{
    std::optional<stream_end> found;
    std::vector<gr::tag_t> moved;
    std::list<gr::tag_t> places;
    for (const auto& tag : tags) {
        const auto centre = static_cast<int64_t>(tag.offset) * hop;
        places.remove_if([&](const auto& place) { return place.offset != tag.offset; });
        if (tag.key == end_key) {
            found = { static_cast<int64_t>(tag.offset) + 1,
                      centre + pmt::to_long(tag.value) };
        } else if (tag.key == place_key) {
            places.push_back(tag);
        } else if (tag.key != settings_key) {
            const auto own =
                std::find_if(places.begin(), places.end(), [&](const auto& place) {
                    return pmt::tuple_ref(place.value, 0) == tag.key &&
                           pmt::equal(pmt::tuple_ref(place.value, 1), tag.value);
                });
            moved.push_back(tag);
            moved.back().offset = centre;
            if (own != places.end()) {
                moved.back().offset += pmt::to_long(pmt::tuple_ref(own->value, 2));
                places.erase(own);
            }
        }
    }
    tags = std::move(moved);
    return found;
}

void check(const std::vector<gr::tag_t>& tags,
           const std::string& reader,
           const frame_fft& fft,
           const framing* frames)
{
    for (const auto& tag : tags) {
        if (tag.key != settings_key)
            continue;
        for (const auto& [name, own] :
             list_settings(fft, frames, stft_output::spectrum)) {
            const auto sent = pmt::dict_ref(tag.value, pmt::intern(name), own);
            if (pmt::equal(sent, own))
                continue;
            throw parameter_error(
                pmt::is_uniform_vector(own)
                    ? fmt::format(
                          "{} has another window than its stft; give both the same",
                          reader)
                    : fmt::format(
                          "{0} needs {1} {2}, but its stft has {1} {3}; make them agree",
                          reader, name, pmt::write_string(own), pmt::write_string(sent)));
        }
    }
}

} // namespace gr::gpudsp::frame_tags
