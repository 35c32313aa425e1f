// SPDX-License-Identifier: GPL-3.0-or-later
// PDWs as a NumPy structured array. The header counts rows only once they are written.

#include "io/pdw_output.h"
#include <cstring>
#include <fmt/format.h>
#include <vector>

namespace gr::gpudsp {
namespace {

template <class Value>
std::string type_code(Value pdw::*)
{
    if constexpr (std::is_same_v<Value, utc_time>)
        return "<M8[ns]";
    const char kind = std::is_floating_point_v<Value> ? 'f'
                      : std::is_signed_v<Value>       ? 'i'
                                                      : 'u';
    return fmt::format("<{}{}", kind, sizeof(Value));
}

/// Of one length, whatever the rows.
std::string header_for(std::int64_t rows)
{
    constexpr std::string_view signature("\x93NUMPY\1\0", 8);
    constexpr std::size_t alignment = 64;
    std::string fields;
    for_each_pdw_column([&](const char* name, auto member) {
        fields += fmt::format("('{}', '{}'), ", name, type_code(member));
    });
    std::string text = fmt::format(
        "{{'descr': [{}], 'fortran_order': False, 'shape': ({:19},)}}", fields, rows);
    const std::size_t before = signature.size() + 2;
    text.resize((before + text.size()) / alignment * alignment + alignment - before, ' ');
    text.back() = '\n';
    return std::string(signature) + static_cast<char>(text.size() % 256) +
           static_cast<char>(text.size() / 256) + text;
}

class npy_output final : public pdw_output
{
public:
    explicit npy_output(const std::string& path) : d_file(path, file::mode::revise) {}

    void begin(const pdw_origin&) override
    {
        if (d_file.begin())
            append(header_for(0));
    }

    // Without the struct's padding.
    void write(const pdw* words, std::int64_t count) override
    {
        constexpr std::int64_t most_rows = 4096; // they stay in cache
        d_packed.resize(most_rows * sizeof(pdw));
        for (std::int64_t first = 0; first < count; first += most_rows) {
            char* to = d_packed.data();
            for (std::int64_t row = first; row < std::min(count, first + most_rows);
                 ++row)
                for_each_pdw_column([&](const char*, auto member) {
                    std::memcpy(to, &(words[row].*member), sizeof(words->*member));
                    to += sizeof(words->*member);
                });
            append({ d_packed.data(), static_cast<std::size_t>(to - d_packed.data()) });
        }
        d_file.write_at(0, header_for(d_rows += count));
    }

private:
    void append(std::string_view bytes)
    {
        d_file.write_at(d_end, bytes);
        d_end += static_cast<std::int64_t>(bytes.size());
    }

    replaced_file d_file;
    std::int64_t d_rows = 0;
    std::int64_t d_end = 0;
    std::vector<char> d_packed;
};

} // namespace

std::unique_ptr<pdw_output> make_npy_output(const std::string& path)
{
    return std::make_unique<npy_output>(path);
}

} // namespace gr::gpudsp
