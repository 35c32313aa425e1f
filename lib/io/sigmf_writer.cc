// SPDX-License-Identifier: GPL-3.0-or-later
#include "io/sigmf_writer.h"
#include "options/formats.h"
#include <boost/algorithm/string/predicate.hpp>
#include <utility>

namespace gr::gpudsp {
namespace {

constexpr auto extension_version = "1.0.0";

void declare_extension(json& global)
{
    json& extensions = global["core:extensions"];
    if (!extensions.is_array())
        extensions = extensions.is_null() ? json::array() : json::array({ extensions });
    const auto is_ours = [](const json& entry) {
        return entry.is_object() && entry.value("name", json()) == "gpudsp";
    };
    if (std::none_of(extensions.begin(), extensions.end(), is_ours))
        extensions.push_back({ { "name", "gpudsp" },
                               { "version", extension_version },
                               { "optional", true } });
}

} // namespace

sigmf_writer::sigmf_writer(const std::string& path, json rest) : d_draft(path)
{
    rest.erase("captures");
    rest.erase("annotations");
    declare_extension(rest["global"]);
    d_text = rest.dump(4, ' ', false, json::error_handler_t::replace);
    d_text.resize(d_text.rfind('\n'));
}

void sigmf_writer::end_list()
{
    if (std::exchange(d_in_list, false))
        d_text += std::exchange(d_has_entries, false) ? "\n    ]" : "]";
}

void sigmf_writer::begin_list(const char* name)
{
    end_list();
    d_text += fmt::format(",\n    \"{}\": [", name);
    d_in_list = true;
}

void sigmf_writer::add(std::string_view entries)
{
    if (entries.empty())
        return;
    d_text += separator.substr(std::exchange(d_has_entries, true) ? 0 : 1);
    entries.remove_suffix(separator.size());
    if (constexpr std::size_t worth_a_write = 1 << 16;
        d_text.size() + entries.size() < worth_a_write) {
        d_text += entries;
        return;
    }
    d_draft.contents().append(d_text);
    d_draft.contents().append(entries);
    d_text.clear();
}

void sigmf_writer::commit()
{
    end_list();
    d_draft.contents().append(d_text + "\n}\n");
    d_draft.contents().synchronize();
    d_draft.commit();
}

json new_sigmf(const stored_format& format, std::optional<double> rate)
{
    json global{ { "core:datatype", sigmf_datatype(format) },
                 { "core:version", "1.2.0" } };
    if (format.part == part_type::q11) // which SigMF lacks
        global["gpudsp:format"] = "sc16q11";
    if (rate)
        global["core:sample_rate"] = *rate;
    return { { "global", global } };
}

bool is_measured_key(std::string_view key)
{
    constexpr std::string_view prefix = "gpudsp:";
    if (!boost::starts_with(key, prefix))
        return false;
    key.remove_prefix(prefix.size());
    bool found = key == "channel" || key == "stream_start";
    for_each_pdw_column([&](std::string_view name, auto) { found |= key == name; });
    return found;
}

char* print_annotation(value_printer& printer,
                       const pdw& word,
                       std::int64_t sample,
                       std::optional<std::int64_t> channel,
                       char* to)
{
    const auto put = [&](std::string_view text) { to = value_printer::copy(text, to); };
    const auto put_number = [&](std::string_view before, auto value) {
        put(before);
        to = printer(to, value);
    };
    put_number(R"({"core:sample_start": )", sample);
    put_number(R"(, "core:sample_count": )", word.width_samples);
    constexpr double highest_in_sigmf = 1e12;
    const double half = word.bandwidth_hz / 2;
    if (std::abs(word.frequency_hz) + half <= highest_in_sigmf) {
        put_number(R"(, "core:freq_lower_edge": )", word.frequency_hz - half);
        put_number(R"(, "core:freq_upper_edge": )", word.frequency_hz + half);
    }
    put(R"(, "core:label": "pulse")");
    if (sample != word.start_sample)
        put_number(R"(, "gpudsp:stream_start": )", sample - word.start_sample);
    if (channel)
        put_number(R"(, "gpudsp:channel": )", *channel);
    for_each_pdw_column([&](std::string_view name, auto member) {
        const auto value = word.*member;
        using type = std::remove_const_t<decltype(value)>;
        constexpr bool is_text = std::is_same_v<type, utc_time> ||
                                 std::is_same_v<type, std::uint32_t> ||
                                 std::is_enum_v<type>;
        if constexpr (std::is_floating_point_v<type>)
            if (!std::isfinite(value)) // JSON has no word for it
                return;
        char* const before = to;
        put(R"(, "gpudsp:)");
        put(name);
        put(is_text ? R"(": ")" : R"(": )");
        char* const first = to;
        to = printer(to, value);
        if (to == first)
            to = before;
        else if (is_text)
            put("\"");
    });
    put("}");
    put(sigmf_writer::separator);
    return to;
}

} // namespace gr::gpudsp
