// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/commands.h"

#include <fmt/format.h>

namespace gr::gpudsp {
namespace {

// write_string() would round a number.
std::string text_of(const pmt::pmt_t& value)
{
    if (pmt::is_real(value))
        return text::show(pmt::to_double(value));
    if (pmt::is_complex(value))
        return fmt::format("{}{:+}j", pmt::to_complex(value).real(),
                           pmt::to_complex(value).imag());
    if (pmt::is_bool(value))
        return text::show(pmt::to_bool(value));
    return pmt::is_null(value) ? "" : pmt::write_string(value);
}

} // namespace

setting_texts read_command(const pmt::pmt_t& message)
{
    const auto is_entry = [](const pmt::pmt_t& entry) {
        return pmt::is_pair(entry) && pmt::is_symbol(pmt::car(entry));
    };
    setting_texts texts;
    for (auto rest = is_entry(message) ? pmt::list1(message) : message;
         !pmt::is_null(rest); rest = pmt::cdr(rest)) {
        if (!pmt::is_pair(rest) || !is_entry(pmt::car(rest)))
            throw parameter_error("a command is a dict, or a pair of a name and a value");
        texts[pmt::symbol_to_string(pmt::caar(rest))] = text_of(pmt::cdar(rest));
    }
    return texts;
}

} // namespace gr::gpudsp
