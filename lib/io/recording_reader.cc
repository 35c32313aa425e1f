// SPDX-License-Identifier: GPL-3.0-or-later
#include "io/recording_reader.h"

#include "io/interleaving.h"

#include <fmt/format.h>

#include <algorithm>

namespace gr::gpudsp {

recording_reader::recording_reader(const std::string& path,
                                   std::optional<sample_format> format,
                                   bool pairs_are_iq)
{
    if (format || format_named_by(path)) {
        d_raw = std::make_unique<raw_recording>(path, format, playback_options());
        return;
    }
    d_sound = std::make_unique<sound_reader>(path);
    if (pairs_are_iq && d_sound->channels() % 2 != 0)
        throw parameter_error(fmt::format("iq needs pairs of channels, but '{}' has {}",
                                          path, d_sound->channels()));
    d_layout = { d_sound->channels() / (pairs_are_iq ? 2 : 1), pairs_are_iq,
                 d_sound->rate() };
}

std::optional<std::int64_t> recording_reader::length() const
{
    return d_raw ? d_raw->samples() : d_sound->length();
}

std::string recording_reader::warning() const
{
    if (d_raw && d_raw->trailing_bytes() > 0)
        return fmt::format("the file ends with a partial sample of {} byte(s), which is "
                           "left out; check its format",
                           d_raw->trailing_bytes());
    return d_sound && d_sound->is_cut_short()
               ? "the file is cut short; its parts end where it does"
               : "";
}

std::optional<sample_format> recording_reader::integer_format() const
{
    return d_raw && d_raw->format() != sample_format::cf32
               ? std::optional(d_raw->format())
               : std::nullopt;
}

std::size_t recording_reader::item_bytes() const
{
    return d_raw ? d_raw->item_bytes() : (d_layout.complex ? 2 : 1) * sizeof(float);
}

std::int64_t recording_reader::read(char* to, std::int64_t most)
{
    if (d_raw) {
        const std::int64_t count = std::min(most, d_raw->samples() - d_position);
        if (count > 0)
            d_raw->read(to, d_position * d_raw->item_bytes(),
                        count * d_raw->item_bytes());
        d_position += count;
        return count;
    }
    d_interleaved.resize(most * d_sound->channels());
    const std::int64_t count = d_sound->read(d_interleaved.data(), most);
    transpose(d_interleaved.data(), reinterpret_cast<float*>(to), count,
              d_layout.channels, d_layout.complex ? 2 : 1);
    return count;
}

} // namespace gr::gpudsp
