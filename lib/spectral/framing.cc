// SPDX-License-Identifier: GPL-3.0-or-later
#include "spectral/framing.h"

#include "spectral/windows.h"

#include <fmt/format.h>

#include <algorithm>

namespace gr::gpudsp {
namespace {

// The inverse amplifies rounding errors by the root of the best coverage over a sample's.
constexpr double least_coverage = 1e-8;
constexpr double least_tail_coverage = 4e-4;

} // namespace

void require_even(const frame_options& frame)
{
    if (validated(frame).fft_size % 2 != 0)
        throw parameter_error(fmt::format("fft_size is {}; give an even number", frame.fft_size));
}

framing::framing(const signal_options& signal,
                 const frame_options& frame,
                 const overlap_options& overlap,
                 std::optional<int64_t> window_length)
    : size(static_cast<int>(frame.fft_size)), real(signal.type == signal_type::real)
{
    require_even(frame);
    const int64_t taps = window_length.value_or(size);
    detail::check_range("win_length", taps, 1, size);
    hop = validated(overlap).hop.value_or(std::max<int64_t>(taps / 4, 1));
    window = window_taps(overlap.window, static_cast<int>(taps));
    window.insert(window.begin(), (size - taps) / 2, 0);
    window.resize(size);
    d_longest_tail = longest_sound_tail();
}

std::vector<double> framing::coverage() const
{
    std::vector<double> sums(hop);
    for (int64_t first = 0; first < size; first += hop)
        for (int64_t place = 0; place < std::min(hop, size - first); ++place)
            sums[place] += double{ window[first + place] } * window[first + place];
    return sums;
}

int64_t framing::longest_sound_tail() const
{
    if (hop > size)
        return hop;
    const auto steady = coverage();
    const double enough = least_tail_coverage * *std::max_element(steady.begin(), steady.end());
    for (int64_t tail = 0; tail < hop; ++tail) {
        double covered = 0;
        for (int64_t tap = size / 2 + tail; tap < size && covered < enough; tap += hop)
            covered += double{ window[tap] } * window[tap];
        if (covered < enough && covered < steady[(size / 2 + tail) % hop] / 2)
            return tail;
    }
    return hop;
}

int64_t framing::frames_in(int64_t length) const
{
    if (!centred)
        return length < size ? 0 : 1 + (length - size) / hop;
    return 1 + length / hop + (closes && length % hop > d_longest_tail ? 1 : 0);
}

void framing::require_invertible() const
{
    if (hop <= size) {
        const auto sums = coverage();
        const auto [least, most] = std::minmax_element(sums.begin(), sums.end());
        if (*least > least_coverage * *most)
            return;
    }
    throw parameter_error(fmt::format(
        "hop is {}, and with this window of {} samples some samples are in no frame, so the "
        "STFT cannot be inverted; give a smaller hop or a flatter window", hop, size));
}

std::vector<float> framing::for_each_part(const std::vector<float>& taps) const
{
    if (real)
        return taps;
    std::vector<float> pairs(2 * taps.size());
    for (std::size_t index = 0; index < pairs.size(); ++index)
        pairs[index] = taps[index / 2];
    return pairs;
}

} // namespace gr::gpudsp
