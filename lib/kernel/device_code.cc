// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel/device_code.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace gr::gpudsp::kernels {
namespace {

/// With its opening quote or bracket. Empty for any other token.
std::string_view header_of(const token& at)
{
    const std::size_t word = at.text.find_first_not_of("# \t");
    if (at.type != token::kind::directive || word == std::string_view::npos ||
        at.text.substr(word, 7) != "include")
        return {};
    const std::size_t begin = std::min(at.text.find_first_of("<\""), at.text.size());
    return at.text.substr(begin, at.text.find_first_of(">\"", begin + 1) - begin);
}

/// NVRTC lacks the standard headers, and the host may lack CUDA's.
bool prelude_stands_for(std::string_view header)
{
    static const std::set<std::string_view> known{ "assert.h",
                                                   "cuComplex.h",
                                                   "cuda.h",
                                                   "cufft.h",
                                                   "cuda_runtime.h",
                                                   "cuda_runtime_api.h",
                                                   "device_launch_parameters.h",
                                                   "float.h",
                                                   "limits.h",
                                                   "math.h",
                                                   "stdbool.h",
                                                   "stddef.h",
                                                   "stdint.h",
                                                   "stdio.h",
                                                   "stdlib.h",
                                                   "string.h",
                                                   "time.h",
                                                   "unistd.h" };
    return !header.empty() &&
           (known.count(header.substr(1)) > 0 || header.substr(1, 4) == "sys/" ||
            (header[0] == '<' && header.find_first_of("./") == std::string_view::npos));
}

template <class Test>
bool includes(const user_source& source, Test test)
{
    return std::any_of(source.tokens().begin(), source.tokens().end(),
                       [&](const token& at) {
                           const std::string_view header = header_of(at);
                           return !header.empty() && test(header);
                       });
}

bool is_for_device(const definition& own)
{
    return own.find("__global__") != nullptr || own.find("__device__") != nullptr ||
           own.find("__constant__") != nullptr;
}

/// By what it names of CUDA's runtime or of the standard library.
bool needs_host(const definition& own)
{
    static const std::set<std::string_view> library{
        "cerr",    "chrono",   "cout",   "cufftHandle", "ifstream",
        "mt19937", "ofstream", "string", "vector"
    };
    return std::any_of(own.begin, own.end, [](const token& at) {
        const bool is_runtime = at.is_word() && at.text.size() > 4 &&
                                at.text.substr(0, 4) == "cuda" &&
                                std::isupper(at.text[4]) != 0;
        return is_runtime || at == "<<<" || library.count(at.text) > 0;
    });
}

} // namespace

// A function without __device__ is kept if device code, a type or a macro may call it.
std::vector<definition> device_code_of(const user_source& source)
{
    std::vector<definition> all = definitions_of(source);
    std::multimap<std::string_view, const definition*> unreached;
    std::vector<const definition*> open;
    for (const definition& own : all) {
        const token* name = own.name();
        const bool is_function =
            name != nullptr && own.end[-1] == "}" && own.find("operator") == nullptr;
        if (is_for_device(own) || (!is_function && !needs_host(own) &&
                                   !prelude_stands_for(header_of(*own.begin))))
            open.push_back(&own);
        else if (is_function)
            unreached.emplace(name->text, &own);
    }
    std::set<const definition*> kept;
    const auto reach = [&](std::string_view name) {
        for (auto [found, end] = unreached.equal_range(name); found != end;
             found = unreached.erase(found))
            open.push_back(found->second);
    };
    while (!open.empty()) {
        const definition& own = *open.back();
        open.pop_back();
        kept.insert(&own);
        const token* const own_name = own.name(); // a prototype calls nothing
        for (const token* at = own.begin; at != own.end; ++at) {
            if (at != own_name)
                reach(at->text);
            for (std::string_view rest = at->text;
                 at->type == token::kind::directive && !rest.empty();) {
                const std::size_t length = name_length(rest);
                reach(rest.substr(0, length));
                rest.remove_prefix(std::max<std::size_t>(length, 1));
            }
        }
    }
    std::vector<definition> code;
    code.reserve(kept.size());
    for (const definition* own : kept)
        code.push_back(*own);
    return code;
}

bool includes_cu_complex(const user_source& source)
{
    return includes(source, [](std::string_view header) {
        return header.substr(1) == "cuComplex.h" || header.substr(1) == "cufft.h";
    });
}

bool includes_from(const user_source& source, const std::string& folder)
{
    return includes(source, [&](std::string_view header) {
        std::error_code absent;
        return !prelude_stands_for(header) &&
               (header[0] == '"' ||
                std::filesystem::exists(std::filesystem::path(folder) / header.substr(1),
                                        absent));
    });
}

} // namespace gr::gpudsp::kernels
