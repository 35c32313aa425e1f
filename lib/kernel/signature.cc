// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel/signature.h"

#include "kernel/tokens.h"

#include <gnuradio/gpudsp/devices.h>

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>
#include <functional>
#include <set>

namespace gr::gpudsp::kernels {
namespace {

constexpr std::size_t most_ports = 16; ///< each way
constexpr std::size_t most_params = 256;

constexpr value_type value_types[] = {
    { "complex", "gpudsp::complex", "complex64", 8 },
    { "float", "float", "float32", 4 },
    { "double", "double", "float64", 8 },
    { "long", "long long", "int64", 8 },
    { "int", "int", "int32", 4 },
    { "short", "short", "int16", 2 },
    { "char", "signed char", "int8", 1 },
    { "byte", "unsigned char", "uint8", 1 },
};

const value_type* type_named(const std::string& name)
{
    for (const value_type& type : value_types)
        if (type.name == name)
            return &type;
    throw parameter_error(fmt::format(
        "'{}' is no type; give complex, float, double, long, int, short, char or byte",
        name));
}

std::vector<std::string> parts_of(const std::string& text, const char* separators)
{
    std::vector<std::string> parts;
    boost::split(parts, text, boost::is_any_of(separators));
    for (std::string& part : parts)
        boost::trim(part);
    parts.erase(std::remove(parts.begin(), parts.end(), ""), parts.end());
    return parts;
}

port read_port(const std::string& text)
{
    const std::size_t bracket = text.find('[');
    const auto named = parts_of(text.substr(0, bracket), " \t");
    if (named.size() != 2 || (bracket != std::string::npos && text.back() != ']'))
        throw parameter_error(fmt::format("cannot read '{}'; give a type and a name, as "
                                          "in 'complex x' or 'float x[1024]'",
                                          text));
    port own{ named[1], type_named(named[0]), 1 };
    if (bracket != std::string::npos)
        text::parse(boost::trim_copy(text.substr(bracket + 1, text.size() - bracket - 2)),
                    own.length);
    if (const auto most = largest_item_bytes / own.type->bytes;
        own.length < 1 || own.length > most)
        throw parameter_error(fmt::format("'{}' has {} elements; give 1 to {}", own.name,
                                          own.length, most));
    return own;
}

double read_real(std::string text)
{
    boost::trim(text);
    double value = 0;
    if (text == "True" || text == "False" || text == "true" || text == "false")
        return text.size() == 4 ? 1 : 0;
    text::parse(text, value);
    return value;
}

/// As Python writes one: 2j, (1-2j) or 3.
std::complex<float> read_complex(std::string text)
{
    boost::erase_all(text, " ");
    boost::trim_if(text, boost::is_any_of("()"));
    if (!boost::ends_with(text, "j"))
        return static_cast<float>(read_real(text));
    text.pop_back();
    std::size_t sign = text.find_last_of("+-");
    if (sign != std::string::npos && sign > 0 &&
        (text[sign - 1] == 'e' || text[sign - 1] == 'E'))
        sign = text.find_last_of("+-", sign - 1);
    if (sign == std::string::npos || sign == 0)
        return { 0, static_cast<float>(read_real(text)) };
    return { static_cast<float>(read_real(text.substr(0, sign))),
             static_cast<float>(
                 read_real(text.substr(sign + (text[sign] == '+' ? 1 : 0)))) };
}

template <class Value>
std::uint64_t as_word(Value value)
{
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof(value));
    return bits;
}

std::uint64_t read_value(const value_type& type, const std::string& text)
{
    if (type.name == "complex")
        return as_word(read_complex(text));
    if (text.find('j') != std::string::npos)
        throw parameter_error(fmt::format(
            "{} is complex, and the type is {}; declare it as complex", text, type.name));
    if (type.name == "double")
        return as_word(read_real(text));
    if (type.name == "float")
        return as_word(static_cast<float>(read_real(text)));
    std::int64_t whole = 0;
    text::parse(std::isalpha(static_cast<unsigned char>(text[0])) != 0
                    ? text::show(read_real(text))
                    : text,
                whole);
    const std::int64_t most =
        type.name == "byte" ? 255 : INT64_MAX >> (64 - 8 * type.bytes);
    const std::int64_t least = type.name == "byte" ? 0 : -most - 1;
    if (whole < least || whole > most)
        throw parameter_error(fmt::format("the type {} holds {} to {}, and not {}",
                                          type.name, least, most, whole));
    return as_word(whole); // a narrower member reads the low bytes
}

template <class Action>
auto blaming(const std::string& setting, Action action)
{
    try {
        return action();
    } catch (const parameter_error& cause) {
        throw parameter_error(setting + ": " + cause.what());
    }
}

std::vector<port> read_ports(const std::string& text)
{
    std::vector<port> ports;
    for (const std::string& one : parts_of(text, ",;\n"))
        ports.push_back(read_port(one));
    if (ports.empty() || ports.size() > most_ports)
        throw parameter_error(
            fmt::format("there are {} ports; give 1 to {}", ports.size(), most_ports));
    return ports;
}

std::pair<param, std::uint64_t> read_param(const std::string& text)
{
    const auto sides = parts_of(text, "=");
    const auto named = parts_of(sides.empty() ? "" : sides[0], " \t");
    if (sides.size() != 2 || named.size() > 2)
        throw parameter_error(fmt::format("cannot read '{}'; give a name and one number, "
                                          "as in 'gain = 2' or 'int delay = 5'",
                                          text));
    const bool is_complex = sides[1].find('j') != std::string::npos;
    const value_type* type = type_named(named.size() == 2 ? named[0]
                                        : is_complex      ? "complex"
                                                          : "double");
    return { { named.back(), type },
             blaming(named.back(), [&] { return read_value(*type, sides[1]); }) };
}

} // namespace

signature::signature(const kernel_source_options& declared)
    : inputs(blaming("inputs", [&] { return read_ports(declared.inputs); })),
      outputs(blaming("outputs", [&] { return read_ports(declared.outputs); }))
{
    const auto texts = parts_of(declared.params, ",;\n");
    if (texts.size() > most_params)
        throw parameter_error(fmt::format("params: there are {}; give at most {}",
                                          texts.size(), most_params));
    for (const std::string& one : texts) {
        const auto [own, value] = blaming("params", [&] { return read_param(one); });
        params.push_back(own);
        defaults.push_back(value);
    }

    std::set<std::string> names;
    const auto check_names = [&](const auto& list) {
        for (const auto& own : list) {
            if (name_length(own.name) != own.name.size() ||
                boost::starts_with(own.name, "gpudsp"))
                throw parameter_error(fmt::format("'{}' cannot name a port or a param; "
                                                  "use letters, digits and _, as in C, "
                                                  "and do not begin with gpudsp",
                                                  own.name));
            if (!names.insert(own.name).second)
                throw parameter_error(fmt::format(
                    "two ports or params are named '{}'; give each its own name",
                    own.name));
        }
    };
    check_names(inputs);
    check_names(outputs);
    check_names(params);
}

words signature::changed(words values, const setting_texts& changes) const
{
    for (const auto& change : changes) {
        // A name may come with its type, as it was declared.
        const std::string name =
            change.first.substr(change.first.find_last_of(" \t") + 1);
        const auto found =
            std::find_if(params.begin(), params.end(),
                         [&](const param& own) { return own.name == name; });
        if (found == params.end()) {
            std::string known;
            for (const param& own : params)
                known.append(known.empty() ? "" : ", ").append(own.name);
            throw parameter_error(fmt::format("the kernel has no param '{}'; it has {}",
                                              name, known.empty() ? "none" : known));
        }
        values[found - params.begin()] =
            blaming(name, [&] { return read_value(*found->type, change.second); });
    }
    return values;
}

std::string signature::declaration() const
{
    std::string members = "int* fault; long long count; long long first;";
    for (std::size_t index = 0; index < inputs.size(); ++index)
        members += fmt::format(" const {}* in{};", inputs[index].type->code, index);
    for (std::size_t index = 0; index < outputs.size(); ++index)
        members += fmt::format(" {}* out{};", outputs[index].type->code, index);
    for (std::size_t index = 0; index < params.size(); ++index)
        members +=
            fmt::format(" alignas(8) {} param{};", params[index].type->code, index);
    return "struct gpudsp_arguments { " + members + " };";
}

std::vector<std::size_t> item_sizes(const std::vector<port>& ports)
{
    std::vector<std::size_t> sizes(ports.size());
    std::transform(ports.begin(), ports.end(), sizes.begin(),
                   std::mem_fn(&port::item_bytes));
    return sizes;
}

} // namespace gr::gpudsp::kernels
