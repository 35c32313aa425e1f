// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel/compiler_figures.h"

#include <boost/core/demangle.hpp>

#include <algorithm>

namespace gr::gpudsp::kernels {
namespace {

/// The number that `unit` follows, as in "32 registers"; 0 if there is none.
int number_before(const std::string& text, const char* unit)
{
    const std::size_t end = text.find(unit);
    return end == std::string::npos
               ? 0
               : std::stoi(text.substr(text.rfind(' ', end - 1) + 1));
}

std::string between(const std::string& text, const std::string& before, const char* after)
{
    const std::size_t found = text.find(before);
    if (found == std::string::npos)
        return {};
    const std::size_t begin = found + before.size();
    return text.substr(begin, text.find(after, begin) - begin);
}

} // namespace

std::vector<kernel_figures> figures_in(const nvrtc_result& result)
{
    const std::string entry = ".entry ";
    std::vector<kernel_figures> all;
    for (std::size_t at = result.ptx.find(entry); at != std::string::npos;
         at = result.ptx.find(entry, at + 1)) {
        const std::string head = result.ptx.substr(at, result.ptx.find('{', at) - at);
        kernel_figures& own = all.emplace_back();
        own.symbol = between(head, entry, "(");
        own.name = own.symbol.substr(0, 2) == "_Z"
                       ? boost::core::demangle(own.symbol.c_str())
                       : own.symbol;
        own.name.erase(std::min(own.name.rfind('('), own.name.size()));
        if (const std::string bound = between(head, ".maxntid ", "\n"); !bound.empty())
            own.most_threads = std::min(std::stoi(bound), own.most_threads);
        const std::string report =
            between(result.log, "entry function '" + own.symbol + "'", "Compiling entry");
        own.registers = number_before(report, " registers");
        own.shared_bytes = number_before(report, " bytes smem");
        own.local_bytes = std::max(number_before(report, " bytes stack frame"),
                                   number_before(report, " bytes cumulative stack"));
        own.spilled_bytes = number_before(report, " bytes spill stores");
        own.barriers = number_before(report, " barriers");
    }
    return all;
}

} // namespace gr::gpudsp::kernels
