// SPDX-License-Identifier: GPL-3.0-or-later
#include "spectral/windows.h"

#include <gnuradio/fft/window.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace gr::gpudsp {
namespace {

using stock = gr::fft::window;

struct named_window {
    std::string_view name;
    stock::win_type type;
    const char* parameter = nullptr;
};

constexpr named_window known[] = {
    { "hann", stock::WIN_HANN },
    { "hamming", stock::WIN_HAMMING },
    { "rectangular", stock::WIN_RECTANGULAR },
    { "bartlett", stock::WIN_BARTLETT },
    { "blackman", stock::WIN_BLACKMAN },
    { "blackman-harris", stock::WIN_BLACKMAN_HARRIS },
    { "nuttall", stock::WIN_NUTTALL },
    { "nuttall-cfd", stock::WIN_NUTTALL_CFD },
    { "flattop", stock::WIN_FLATTOP },
    { "parzen", stock::WIN_PARZEN },
    { "riemann", stock::WIN_RIEMANN },
    { "welch", stock::WIN_WELCH },
    { "kaiser", stock::WIN_KAISER, "beta, as in kaiser,8.6" },
    { "tukey", stock::WIN_TUKEY, "tapered share, as in tukey,0.5" },
    { "gaussian", stock::WIN_GAUSSIAN, "sigma in samples, as in gaussian,300" },
    { "exponential", stock::WIN_EXPONENTIAL, "decay in dB, as in exponential,60" },
};

// GNU Radio's second names, and SciPy's.
constexpr std::pair<std::string_view, std::string_view> aliases[] = {
    { "hanning", "hann" },
    { "blackman-nuttall", "nuttall" },
    { "blackmanharris", "blackman-harris" },
    { "boxcar", "rectangular" },
    { "ones", "rectangular" },
};

const named_window& find_window(std::string_view name)
{
    for (const auto& [alias, usual] : aliases)
        if (name == alias)
            name = usual;
    std::string choices;
    for (const auto& window : known) {
        if (name == window.name)
            return window;
        choices.append(window.name).append(", ");
    }
    throw parameter_error(
        fmt::format("window: none is named '{}'; give {}or taps", name, choices));
}

std::vector<float> build(const window_shape& shape, int length)
{
    const named_window& window = find_window(shape.name);
    if (shape.numbers.size() != (window.parameter != nullptr ? 1U : 0U))
        throw parameter_error(
            window.parameter != nullptr
                ? fmt::format("window: {} needs its {}", window.name, window.parameter)
                : fmt::format("window: {} takes no parameter", window.name));
    try {
        auto taps = shape.numbers.empty()
                        ? stock::build(window.type, length + 1)
                        : stock::build(window.type, length + 1, shape.numbers[0]);
        taps.pop_back();
        return taps;
    } catch (const std::exception& cause) {
        throw parameter_error(fmt::format("window: {} cannot be made: '{}'",
                                          text::show(shape), cause.what()));
    }
}

} // namespace

std::vector<float> window_taps(const window_shape& shape, int length)
{
    std::vector<float> taps(shape.numbers.begin(), shape.numbers.end());
    if (!shape.name.empty())
        taps = build(shape, length);
    if (static_cast<int>(taps.size()) != length)
        throw parameter_error(fmt::format(
            "window has {} taps; give {}, or a window's name", taps.size(), length));
    if (!std::all_of(taps.begin(), taps.end(),
                     [](float tap) { return std::isfinite(tap); }))
        throw parameter_error("window has taps that are not finite; check its parameter");
    return taps;
}

} // namespace gr::gpudsp
