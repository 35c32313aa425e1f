// SPDX-License-Identifier: GPL-3.0-or-later
// The user's __global__ function becomes a __device__ one, and a generated entry calls
// it. So both devices have one kind of argument, and the compiler checks the user's
// types.

#include "kernel/functions.h"

#include "kernel/device_code.h"
#include "kernel/prelude.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

namespace gr::gpudsp::kernels {
namespace {

bool is_kernel(const definition& own)
{
    return own.find("__global__") != nullptr && own.name() != nullptr;
}

/// Whether the source has a type or a function of its own by that name.
bool defines(const std::vector<definition>& all, std::string_view name)
{
    return std::any_of(all.begin(), all.end(), [&](const definition& own) {
        const token* at = own.find(name);
        return at != nullptr &&
               (at == own.name() || (at + 1 != own.end && at[1] == ";") ||
                (at != own.begin &&
                 (at[-1] == "struct" || at[-1] == "class" || at[-1] == "using")));
    });
}

const definition& chosen_kernel(const user_source& source,
                                const std::vector<definition>& all,
                                const std::string& called)
{
    std::map<std::string_view, const definition*> kernels;
    for (const definition& own : all)
        if (is_kernel(own) && own.end[-1] == "}")
            kernels[own.name()->text] = &own;
    if (kernels.empty())
        source.fail(
            *std::find(source.tokens().begin(), source.tokens().end(), "__global__"),
            "cannot find this function's name and body; check its brackets");
    if (called.empty() && kernels.size() == 1)
        return *kernels.begin()->second;
    if (kernels.count(called) > 0)
        return *kernels.at(called);
    std::string names;
    for (const auto& [name, own] : kernels)
        names.append(names.empty() ? "" : ", ").append(name);
    throw parameter_error(
        fmt::format("function must name one of the __global__ functions: {}", names));
}

void add_definition(listing& program, const definition& own, bool is_called)
{
    bool is_dynamic_shared = false;
    for (const token* at = own.begin; at != own.end; ++at) {
        if (is_called && *at == "__launch_bounds__" && at + 1 != own.end) {
            at = past_brackets(at + 1, own.end) - 1;
        } else if (is_called && *at == "__global__") {
            program.add("__device__", *at);
        } else if (*at == "__shared__" && ((at != own.begin && at[-1] == "extern") ||
                                           (at + 1 != own.end && at[1] == "extern"))) {
            program.add("GPUDSP_DYNAMIC", *at);
            is_dynamic_shared = true;
        } else if (is_dynamic_shared && *at == ";") {
            program.add("GPUDSP_DYNAMIC_PLACE;", *at);
            is_dynamic_shared = false;
        } else {
            program.add(at->text, *at);
        }
    }
}

/// What each name that an argument may have stands for.
std::map<std::string, std::string> arguments_of(const signature& ports)
{
    std::map<std::string, std::string> known;
    for (const auto& [side, member] :
         { std::pair(&ports.inputs, "in"), std::pair(&ports.outputs, "out") })
        for (std::size_t index = 0; index < side->size(); ++index) {
            const port& own = (*side)[index];
            known[own.name] =
                fmt::format("gpudsp::port_pointer<{}, {}>{{ gpudsp_a.{}{} }}",
                            own.type->code, own.length, member, index);
        }
    for (std::size_t index = 0; index < ports.params.size(); ++index)
        known[ports.params[index].name] = fmt::format("gpudsp_a.param{}", index);
    for (const auto& [name, code] :
         { std::pair("count", "gpudsp_a.count"),
           std::pair("first", "gpudsp::stream_index{ gpudsp_a.first }") })
        if (!known.emplace(name, code).second)
            throw parameter_error(fmt::format("a function gets its batch's {} by that "
                                              "name; rename the port or the param",
                                              name));
    return known;
}

std::vector<const token*> argument_names(const definition& kernel)
{
    std::vector<const token*> names;
    const token* const close = past_brackets(kernel.name() + 1, kernel.end) - 1;
    const token* name = nullptr;
    int template_depth = 0;
    bool in_default = false;
    for (const token* at = kernel.name() + 2; at <= close;
         at = past_brackets(at, kernel.end)) {
        template_depth += *at == "<" ? 1 : *at == ">" ? -1 : *at == ">>" ? -2 : 0;
        if (at == close || (*at == "," && template_depth == 0)) {
            if (name != nullptr)
                names.push_back(std::exchange(name, nullptr));
            in_default = false;
        }
        in_default |= *at == "=";
        name = at->is_word() && !in_default ? at : name;
    }
    return names;
}

void add_entry(listing& program,
               const user_source& source,
               const signature& ports,
               const definition& kernel)
{
    const token& name = *kernel.name();
    std::string bounds;
    if (const token* at = kernel.find("__launch_bounds__"))
        for (const token* end = past_brackets(at + 1, kernel.end); at != end; ++at)
            bounds.append(at->text).append(" ");
    const std::string function = fmt::format("::{}{}", kernel.scope, name.text);
    program.add(
        fmt::format("GPUDSP_ENTRY({}) {{ const auto gpudsp_thread = [gpudsp_a] {{ {}(",
                    bounds, function),
        name);

    const auto known = arguments_of(ports);
    const auto names = argument_names(kernel);
    for (std::size_t place = 0; place < names.size(); ++place) {
        const token* at = names[place];
        const auto found = known.find(std::string(at->text));
        if (found == known.end()) {
            std::string all;
            for (const auto& [own, code] : known)
                all.append(all.empty() ? "" : ", ").append(own);
            source.fail(*at, fmt::format("arguments are matched by name, and '{}' is "
                                         "none of {}; rename it, or "
                                         "declare it in inputs, outputs or params",
                                         at->text, all));
        }
        program.add(fmt::format("{}gpudsp::argument<{}, decltype({})>({})",
                                place > 0 ? "," : "", place, function, found->second),
                    *at);
    }
    for (const port& output : ports.outputs)
        if (std::none_of(names.begin(), names.end(),
                         [&](const token* at) { return *at == output.name; }))
            source.fail(name, fmt::format("no argument is named after the output '{}'",
                                          output.name));
    program.add("); }; GPUDSP_EACH_THREAD; }", name);
}

} // namespace

void add_functions(listing& program,
                   const user_source& source,
                   const signature& ports,
                   const std::optional<std::string>& called)
{
    const auto all = device_code_of(source);
    const definition* chosen = called ? &chosen_kernel(source, all, *called) : nullptr;
    for (const char* name : { "complex", "expj", "polar" })
        if (!defines(all, name))
            program.add(fmt::format("using gpudsp::{};", name));
    if (includes_cu_complex(source))
        program.add(prelude::cu_complex);

    for (const definition& own : all) {
        const bool is_called = chosen != nullptr && is_kernel(own) &&
                               own.name()->text == chosen->name()->text;
        if (chosen == nullptr || !is_kernel(own) || is_called)
            add_definition(program, own, is_called);
    }
    if (chosen != nullptr) {
        program.add(""); // the last token may have been a directive
        add_entry(program, source, ports, *chosen);
    }
}

} // namespace gr::gpudsp::kernels
