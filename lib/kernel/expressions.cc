// SPDX-License-Identifier: GPL-3.0-or-later
// Every input and every statement is a value with a number J. The kernel computes each
// once, with gpudsp_stepJ(). Only an index makes it compute one again, for another item
// or bin, with gpudsp_atJ().

#include "kernel/expressions.h"

#include "kernel/prelude.h"
#include "kernel/statements.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

namespace gr::gpudsp::kernels {
namespace {

using std::int64_t;

constexpr auto place = "const gpudsp_arguments& gpudsp_a, int gpudsp_i, int gpudsp_k";
constexpr auto same_place = "gpudsp_a, gpudsp_i, gpudsp_k";

constexpr auto value_at = R"(
using gpudsp_type{0} = decltype(gpudsp_value{0}(gpudsp_arguments(), 0, 0));
inline gpudsp_type{0} gpudsp_at{0}(const gpudsp_arguments& a, int i, int, long long reach, long long back, long long bin)
{{
    if (back > 0 || back < -reach) {{
        *a.fault = {3};
        return {{}};
    }}
    return bin < 0 || bin >= {1} || ({2} && gpudsp_near_start(a) && a.first + i + back < 0) ? gpudsp_type{0}() : gpudsp_value{0}(a, i + int(back), int(bin));
}}
inline gpudsp_type{0} gpudsp_at{0}(const gpudsp_arguments& a, int i, int k, long long reach, long long back)
{{
    return gpudsp_at{0}(a, i, k, reach, back, {1} == 1 ? 0 : k);
}})";

class fuser
{
public:
    fuser(listing& program,
          const user_source& source,
          const signature& ports,
          int64_t lookback)
        : d_program(program),
          d_source(source),
          d_ports(ports),
          d_lookback(lookback),
          d_length(ports.outputs[0].length)
    {
    }

    fused_expressions fuse()
    {
        // 32 bytes of the widest port a thread keep the GPU's memory busy.
        int64_t widest = 2;
        for (const auto* side : { &d_ports.inputs, &d_ports.outputs })
            for (const port& own : *side)
                widest = std::max(widest, own.type->bytes);
        d_program.add(
            fmt::format("namespace gpudsp {{\nconstexpr int gpudsp_length = {};\n"
                        "constexpr int gpudsp_thread_elements = {};",
                        d_length, 32 / widest));
        d_program.add("inline bool gpudsp_near_start(const gpudsp_arguments& a);");
        for (const port& input : d_ports.inputs)
            add_input(input);
        const auto statements = statements_of(d_source);
        const token* last_bare = nullptr;
        for (const statement& own : statements) {
            add_statement(own);
            last_bare = own.name == nullptr ? own.begin : last_bare;
        }
        if (last_bare != nullptr && d_names.count(d_ports.outputs[0].name) == 0)
            add_chain_output(*last_bare);
        else if (last_bare != nullptr && statements.back().name == nullptr)
            d_source.fail(*last_bare, "this result goes nowhere; assign it to an output");
        add_results();
        d_program.add(fmt::format("inline bool gpudsp_near_start(const gpudsp_arguments& "
                                  "a) {{ return a.first < {}; }}",
                                  d_furthest));
        d_program.add("} // namespace gpudsp");
        d_program.add(prelude::elementwise);
        return { d_furthest, 32 / widest };
    }

private:
    struct value {
        int64_t length;
        int64_t lookback;
        bool follows_index = false; ///< it depends on n
    };

    /// What one statement reads.
    struct reading {
        std::map<std::string_view, int> plain; ///< values at the element itself
        std::map<std::string_view, std::string> constants;
        std::vector<std::pair<std::string, const token*>> text;
        int64_t lookback = 0;
        bool follows_index = false;
    };

    int next_number() const { return static_cast<int>(d_values.size()); }

    void name_value(std::string_view name, value own, bool is_input)
    {
        d_program.add(
            fmt::format(value_at, next_number(), own.length, !is_input, fault_of_index));
        d_names[name] = next_number();
        d_values.push_back(own);
    }

    void add_input(const port& input)
    {
        const int number = next_number();
        d_program.add(fmt::format("inline auto gpudsp_value{0}({1}) {{ return "
                                  "gpudsp_a.in{0}[gpudsp_i * {2} + {3}]; }}",
                                  number, place, input.length,
                                  input.length == 1 ? "0" : "gpudsp_k"));
        if (fits(input.length))
            d_body += fmt::format("const auto v{0} = gpudsp_value{0}({1});\n", number,
                                  same_place);
        name_value(input.name, { input.length, 0 }, true);
    }

    bool fits(int64_t length) const { return length == 1 || length == d_length; }

    const port* output_named(std::string_view name) const
    {
        const auto found =
            std::find_if(d_ports.outputs.begin(), d_ports.outputs.end(),
                         [&](const port& own) { return own.name == name; });
        return found == d_ports.outputs.end() ? nullptr : &*found;
    }

    /// The code for a param, the index or the bin. A `wide` one is in double precision.
    std::optional<std::string> constant_named(std::string_view name,
                                              bool wide = false) const
    {
        for (std::size_t index = 0; index < d_ports.params.size(); ++index)
            if (const param& own = d_ports.params[index]; own.name == name)
                return fmt::format("{}(gpudsp_a.param{})",
                                   wide && own.type->name == "float"     ? "double"
                                   : wide && own.type->name == "complex" ? "wide_complex"
                                                                         : "",
                                   index);
        if (name == "n" || name == "k")
            return name == "n" ? "gpudsp_a.first + gpudsp_i" : "gpudsp_k";
        return std::nullopt;
    }

    bool follows_index(const statement& own) const
    {
        return std::any_of(own.begin, own.end, [&](const token& at) {
            const auto found = d_names.find(at.text);
            return found == d_names.end() ? at == "n"
                                          : d_values[found->second].follows_index;
        });
    }

    /// How far back the index that begins at `at` reaches.
    int64_t reach_of(const token* at) const
    {
        const bool is_negative = *at == "-";
        const token& number = at[is_negative || *at == "+" ? 1 : 0];
        const char* const end = number.text.data() + number.text.size();
        int reach = 0;
        const auto [rest, status] = std::from_chars(end - number.text.size(), end, reach);
        if (status == std::errc() && rest == end &&
            ((&number)[1] == "]" || (&number)[1] == ",")) {
            if (!is_negative && reach > 0)
                d_source.fail(*at, "this item is yet to come; 0 is the present one, and "
                                   "-1 the one before");
            return reach;
        }
        if (d_lookback == 0)
            d_source.fail(*at, "an index counts items from the present one, 0, "
                               "backwards. Unless it is a plain number, "
                               "give lookback. A bin comes second, as in x[0, k - 1]");
        return d_lookback;
    }

    static bool names_a_bin(const token* bracket)
    {
        for (int depth = 1; depth > 0;) {
            ++bracket;
            depth += bracket->opens() ? 1 : bracket->closes() ? -1 : 0;
            if (depth == 1 && *bracket == ",")
                return true;
        }
        return false;
    }

    /// Returns whether it has an index.
    bool read_value(const token* at, const statement& own, reading& read) const
    {
        const int number = d_names.at(at->text);
        const value& named = d_values[number];
        const bool has_index = at + 1 != own.end && at[1] == "[";
        if (!fits(named.length) && !(has_index && names_a_bin(at + 1)))
            d_source.fail(*at, fmt::format("{0} has {1} elements and the outputs have "
                                           "{2}; name one, as in {0}[0, k]",
                                           at->text, named.length, d_length));
        const int64_t reach = has_index ? reach_of(at + 2) : 0;
        read.lookback = std::max(read.lookback, named.lookback + reach);
        if (has_index) {
            read.text.emplace_back(
                fmt::format("gpudsp_at{}({}, {},", number, same_place, reach), at);
        } else {
            read.plain[at->text] = number;
            read.text.emplace_back(at->text, at);
        }
        return has_index;
    }

    reading read_expression(const statement& own) const
    {
        reading read;
        read.follows_index = follows_index(own);
        std::vector<bool> open_is_index;
        for (const token* at = own.begin; at != own.end; ++at) {
            const bool is_variable =
                at->is_word() && (at == own.begin || (at[-1] != "." && at[-1] != "::")) &&
                (at + 1 == own.end || at[1] != "(");
            if (is_variable && d_names.count(at->text) > 0) {
                if (read_value(at, own, read)) {
                    open_is_index.push_back(true);
                    ++at;
                }
                continue;
            }
            if (is_variable && (output_named(at->text) != nullptr ||
                                (own.name != nullptr && *own.name == at->text &&
                                 !constant_named(at->text))))
                d_source.fail(
                    *at, fmt::format(
                             "{} has no value yet. Items are computed side by side, so "
                             "none can use its own earlier results",
                             at->text));
            if (const auto constant = constant_named(at->text, read.follows_index);
                constant && is_variable)
                read.constants[at->text] = *constant;
            std::string text(at->text);
            if (at->type == token::kind::number && text.back() == 'j')
                text = fmt::format("wide_complex(0, {})",
                                   at->text.substr(0, text.size() - 1));
            if (*at == "complex" && read.follows_index)
                text = "wide_complex";
            if (*at == "[")
                open_is_index.push_back(false);
            if (*at == "]") {
                text = open_is_index.back() ? ")" : text;
                open_is_index.pop_back();
            }
            read.text.emplace_back(text, at);
        }
        return read;
    }

    void add_statement(const statement& own)
    {
        const std::string_view name =
            own.name != nullptr ? own.name->text : d_ports.inputs[0].name;
        const port* output = output_named(name);
        add_step(name, read_expression(own),
                 output != nullptr     ? as_output(*output)
                 : own.type != nullptr ? fmt::format("static_cast<{}>", own.type->text)
                                       : "",
                 own.name != nullptr ? *own.name : *own.begin);
    }

    static std::string as_output(const port& output)
    {
        return fmt::format("converted<{}>", output.type->code);
    }

    void add_chain_output(const token& at)
    {
        const std::string& chained = d_ports.inputs[0].name;
        const int number = d_names.at(chained);
        add_step(d_ports.outputs[0].name,
                 { { { chained, number } },
                   {},
                   { { chained, &at } },
                   d_values[number].lookback },
                 as_output(d_ports.outputs[0]), at);
    }

    void add_step(std::string_view name,
                  const reading& read,
                  const std::string& conversion,
                  const token& at)
    {
        const int number = next_number();
        std::string declared;
        std::string computed_once;
        std::string computed_again;
        for (const auto& [used, its_number] : read.plain) {
            declared += fmt::format(", const gpudsp_type{} {}", its_number, used);
            computed_once += fmt::format(", v{}", its_number);
            computed_again += fmt::format(", gpudsp_value{}({})", its_number, same_place);
        }
        std::string head =
            fmt::format("inline auto gpudsp_step{}({}{}) {{", number, place, declared);
        for (const auto& [used, code] : read.constants)
            head += fmt::format(" const auto {} = {};", used, code);
        d_program.add(head, at);
        d_program.add("return " + conversion + "((", at);
        for (const auto& [text, from] : read.text)
            d_program.add(text, *from);
        d_program.add(")); }", *read.text.back().second);
        d_program.add(fmt::format(
            "inline auto gpudsp_value{0}({1}) {{ return gpudsp_step{0}({2}{3}); }}",
            number, place, same_place, computed_again));
        d_body += fmt::format("const auto v{0} = gpudsp_step{0}({1}{2});\n", number,
                              same_place, computed_once);
        name_value(name, { d_length, read.lookback, read.follows_index }, false);
        d_furthest = std::max(d_furthest, read.lookback);
    }

    void add_results()
    {
        std::string members;
        std::string results;
        std::string stores;
        for (std::size_t index = 0; index < d_ports.outputs.size(); ++index) {
            const port& output = d_ports.outputs[index];
            if (output.length != d_length)
                throw parameter_error("outputs: expressions need the same length on "
                                      "each; use a __global__ function, or two blocks");
            if (d_names.count(output.name) == 0)
                d_source.fail(d_source.tokens().back(),
                              fmt::format("the output {0} gets no value; add {0} = ...",
                                          output.name));
            members += fmt::format("{} out{}; ", output.type->code, index);
            results += fmt::format("v{}, ", d_names.at(output.name));
            stores += fmt::format("a.out{0}[element] = results.out{0}; ", index);
        }
        d_program.add(fmt::format(
            "struct gpudsp_results {{ {}}};\n"
            "inline gpudsp_results gpudsp_compute({}) {{\n{}return {{ {}}}; }}\n"
            "inline void gpudsp_store(const gpudsp_arguments& a, int element, const "
            "gpudsp_results& results) {{ {}}}",
            members, place, d_body, results, stores));
    }

    listing& d_program;
    const user_source& d_source;
    const signature& d_ports;
    int64_t d_lookback;
    int64_t d_length;
    int64_t d_furthest = 0;
    std::vector<value> d_values;
    std::map<std::string_view, int> d_names; ///< each one's latest value
    std::string d_body;
};

} // namespace

fused_expressions add_expressions(listing& program,
                                  const user_source& source,
                                  const signature& ports,
                                  int64_t lookback)
{
    return fuser(program, source, ports, lookback).fuse();
}

} // namespace gr::gpudsp::kernels
