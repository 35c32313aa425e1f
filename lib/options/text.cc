// SPDX-License-Identifier: GPL-3.0-or-later
// Settings to and from the text that users type.

#include <gnuradio/gpudsp/parameters.h>

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>

namespace gr::gpudsp::text {
namespace {

template <class Value, std::size_t Size>
using names = std::array<std::pair<std::string_view, Value>, Size>;

// The first name of a value is the one shown.
constexpr names<preset_kind, 3> presets{ {
    { "default", preset_kind::usual },
    { "short", preset_kind::short_pulses },
    { "weak", preset_kind::weak_pulses },
} };

constexpr names<window_kind, 6> windows{ {
    { "rectangular", window_kind::rectangular },
    { "hann", window_kind::hann },
    { "hamming", window_kind::hamming },
    { "blackman", window_kind::blackman },
    { "blackman-harris", window_kind::blackman_harris },
    { "flattop", window_kind::flattop },
} };

constexpr names<signal_type, 3> signal_types{ {
    { "complex", signal_type::complex },
    { "float", signal_type::real },
    { "real", signal_type::real },
} };

constexpr names<stft_output, 4> stft_outputs{ {
    { "spectrum", stft_output::spectrum },
    { "magnitude", stft_output::magnitude },
    { "power", stft_output::power },
    { "db", stft_output::db },
} };

constexpr names<edge_mode, 5> edge_modes{ {
    { "constant", edge_mode::constant },
    { "edge", edge_mode::edge },
    { "reflect", edge_mode::reflect },
    { "symmetric", edge_mode::symmetric },
    { "steady", edge_mode::steady },
} };

constexpr names<bool, 4> truths{
    { { "true", true }, { "false", false }, { "1", true }, { "0", false } }
};

// Case matters here: "m" would be milli.
constexpr names<double, 5> multiples{
    { { "", 1 }, { "k", 1e3 }, { "K", 1e3 }, { "M", 1e6 }, { "G", 1e9 } }
};

constexpr names<double, 6> per_second{ { { "s", 1 },
                                         { "ms", 1e3 },
                                         { "us", 1e6 },
                                         { "\u00b5s", 1e6 },
                                         { "\u03bcs", 1e6 },
                                         { "ns", 1e9 } } };

[[noreturn]] void reject(std::string_view text, std::string_view expected)
{
    throw parameter_error(fmt::format("cannot read '{}'; give {}", text, expected));
}

template <class Value, std::size_t Size>
std::optional<Value> find(const names<Value, Size>& table, std::string_view wanted)
{
    for (const auto& [name, value] : table)
        if (name == wanted)
            return value;
    return std::nullopt;
}

template <class Value, std::size_t Size>
Value choose(const names<Value, Size>& table, std::string_view text)
{
    if (const auto value = find(table, boost::to_lower_copy(std::string(text))))
        return *value;
    std::string choices;
    for (const auto& entry : table)
        choices.append(choices.empty() ? "one of " : ", ").append(entry.first);
    reject(text, choices);
}

template <class Value, std::size_t Size>
std::string name_of(const names<Value, Size>& table, Value wanted)
{
    for (const auto& [name, value] : table)
        if (value == wanted)
            return std::string(name);
    return {};
}

struct quantity {
    double number;
    std::string unit;
};

quantity split_quantity(std::string_view text, std::string_view expected)
{
    const std::string trimmed = boost::trim_copy(std::string(text));
    const char* begin = trimmed.data() + (boost::starts_with(trimmed, "+") ? 1 : 0);
    const char* end = trimmed.data() + trimmed.size();
    double number = 0;
    const auto [rest, status] = std::from_chars(begin, end, number);
    if (status != std::errc() || !std::isfinite(number))
        reject(text, expected);
    return { number, boost::trim_copy(std::string(rest, end)) };
}

std::vector<std::string> split_list(std::string_view text)
{
    std::vector<std::string> items;
    boost::split(items, text, boost::is_any_of(","));
    for (auto& item : items)
        boost::trim(item);
    return items;
}

template <class Value>
void parse_pair(std::string_view text, per_part<Value>& value)
{
    const auto items = split_list(text);
    if (items.size() > 2)
        reject(
            text,
            "one value, or the harmonic and the percussive part's with a comma between");
    parse(items.front(), value.harmonic);
    parse(items.back(), value.percussive);
}

} // namespace

void parse(std::string_view text, bool& value) { value = choose(truths, text); }
void parse(std::string_view text, std::string& value) { value = text; }
void parse(std::string_view text, preset_kind& value) { value = choose(presets, text); }
void parse(std::string_view text, window_kind& value) { value = choose(windows, text); }
void parse(std::string_view text, signal_type& value)
{
    value = choose(signal_types, text);
}
void parse(std::string_view text, stft_output& value)
{
    value = choose(stft_outputs, text);
}
void parse(std::string_view text, edge_mode& value) { value = choose(edge_modes, text); }
void parse(std::string_view text, per_part<std::int64_t>& value)
{
    parse_pair(text, value);
}
void parse(std::string_view text, per_part<double>& value) { parse_pair(text, value); }

void parse(std::string_view text, window_shape& value)
{
    const auto items = split_list(text);
    const bool named = !items[0].empty() && boost::is_alpha()(items[0][0]);
    value = { named ? boost::to_lower_copy(items[0]) : "", {} };
    for (std::size_t index = named ? 1 : 0; index < items.size(); ++index)
        parse(items[index], value.numbers.emplace_back());
    // Python prints fft.window.WIN_BLACKMAN_HARRIS as win_type.WIN_BLACKMAN_HARRIS.
    boost::erase_first(value.name, "win_type.win_");
    boost::replace_all(value.name, "_", "-");
}

void parse(std::string_view text, double& value)
{
    constexpr auto expected = "a number such as 250000, 10e6 or 2.4M";
    if (boost::iequals(text, "inf")) { // which only some ranges hold
        value = INFINITY;
        return;
    }
    auto [number, unit] = split_quantity(text, expected);
    for (const std::string_view name : { "Hz", "S/s", "sps", "dBFS", "dBm", "dB" })
        if (boost::iends_with(unit, name))
            unit.resize(unit.size() - name.size());
    const auto multiple = find(multiples, unit);
    if (!multiple)
        reject(text, expected);
    value = number * *multiple;
}

void parse(std::string_view text, std::int64_t& value)
{
    double number = 0;
    parse(text, number);
    // A decimal such as 1.1M misses its whole number by a rounding error.
    const double whole = std::round(number);
    if (std::abs(number - whole) > 1e-6 || std::abs(whole) > 0x1p53)
        reject(text, "a whole number of at most 2^53");
    value = static_cast<std::int64_t>(whole);
}

void parse(std::string_view text, level& value)
{
    constexpr auto expected = "a magnitude (0.1), a level (-20dBFS), a height above the "
                              "noise floor (12dB) or auto";
    const auto [number, unit] = split_quantity(text, expected);
    if (unit.empty())
        value = { number };
    else if (boost::iequals(unit, "dBFS"))
        value = { std::pow(10.0, number / 20) };
    else if (boost::iequals(unit, "dB"))
        value = { number, level::unit::db_above_floor };
    else
        reject(text, expected);
}

void parse(std::string_view text, duration& value)
{
    constexpr auto expected = "whole samples (10) or a time in s, ms, us or ns (1us)";
    const auto [number, unit] = split_quantity(text, expected);
    if (const auto divisor = find(per_second, unit))
        value = { number / *divisor, duration::unit::seconds };
    else if (unit.empty() && number == std::floor(number))
        value = { number };
    else
        reject(text, expected);
}

std::string show(bool value) { return name_of(truths, value); }
std::string show(std::int64_t value) { return fmt::to_string(value); }
std::string show(double value) { return fmt::to_string(value); }
std::string show(const std::string& value) { return value; }
std::string show(preset_kind value) { return name_of(presets, value); }
std::string show(window_kind value) { return name_of(windows, value); }
std::string show(signal_type value) { return name_of(signal_types, value); }
std::string show(stft_output value) { return name_of(stft_outputs, value); }
std::string show(edge_mode value) { return name_of(edge_modes, value); }

std::string show(const window_shape& value)
{
    std::string text = value.name;
    for (const double number : value.numbers)
        text.append(text.empty() ? "" : ",").append(show(number));
    return text;
}

std::string show(const level& value)
{
    return show(value.value) + (value.kind == level::unit::magnitude ? "" : "dB");
}

std::string show(const duration& value)
{
    return show(value.value) + (value.kind == duration::unit::samples ? "" : "s");
}

} // namespace gr::gpudsp::text
