// SPDX-License-Identifier: GPL-3.0-or-later
#include "spectral/framing.h"

#include <fmt/format.h>

#include <algorithm>

namespace gr::gpudsp {

frame_fft fft_of(const signal_options& signal, const frame_options& frame)
{
    if (validated(frame).fft_size % 2 != 0)
        throw parameter_error(
            fmt::format("fft_size is {}; give an even number", frame.fft_size));
    return { static_cast<int>(frame.fft_size), signal.type == signal_type::real, false };
}

framing::framing(const signal_options& signal,
                 const frame_options& frame,
                 const overlap_options& overlap,
                 const padding_options& ends,
                 std::optional<int64_t> window_length)
    : size(fft_of(signal, frame).size),
      real(signal.type == signal_type::real),
      padding(ends.pad_mode)
{
    const int64_t taps = window_length.value_or(size);
    detail::check_range("win_length", taps, 1, size);
    hop = validated(overlap).hop.value_or(std::max<int64_t>(taps / 4, 1));
    window =
        window_design::of(overlap.window, static_cast<int>(taps), size, hop, parts());
}

bool framing::has_closing_frame(int64_t length) const
{
    return centred && closes && length % hop > window->longest_tail;
}

int64_t framing::frames_in(int64_t length) const
{
    if (!centred)
        return length < size ? 0 : 1 + (length - size) / hop;
    return 1 + length / hop + (has_closing_frame(length) ? 1 : 0);
}

void framing::require_invertible() const
{
    if (!window->invertible)
        throw parameter_error(
            fmt::format("hop is {}, and with this window of {} samples some samples are "
                        "in no frame, so the "
                        "STFT cannot be inverted; give a smaller hop or a flatter window",
                        hop, size));
}

} // namespace gr::gpudsp
