// SPDX-License-Identifier: GPL-3.0-or-later
#include "kernel/recipe.h"

#include "compute/portable.h"
#include "kernel/device_code.h"
#include "kernel/expressions.h"
#include "kernel/functions.h"
#include "kernel/prelude.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace gr::gpudsp::kernels {
namespace {

constexpr std::size_t most_source_bytes = 4 << 20;
constexpr int64_t most_lookback_bytes = 256 << 20;

std::string read_source(const std::string& path)
{
    const auto fail = [&](int code) {
        throw file_error(fmt::format("cannot read '{}': {}", path,
                                     std::generic_category().message(code)),
                         code);
    };
    std::ifstream file(path, std::ios::binary);
    if (!file)
        fail(errno);
    std::string text(most_source_bytes + 1, 0);
    text.resize(
        file.read(text.data(), static_cast<std::streamsize>(text.size())).gcount());
    if (file.bad())
        fail(errno);
    return text;
}

std::string source_text(const kernel_source_options& settings)
{
    if (!settings.file.empty() && !settings.source.empty())
        throw parameter_error("both source and file are given; leave one out");
    if (std::filesystem::path(settings.source).extension() == ".cu")
        throw parameter_error(
            "source is code, and this is a file's name; give it as file");
    std::string text =
        settings.file.empty() ? settings.source : read_source(settings.file);
    if (text.size() > most_source_bytes)
        throw parameter_error("the kernel's source is over the limit of 4 MiB");
    if (text.find('\0') != std::string::npos)
        throw parameter_error(
            "the kernel's source is UTF-16, or no text at all; save it as UTF-8");
    return text;
}

void read_dimensions(const char* name,
                     std::string_view text,
                     std::array<unsigned, 3>& to,
                     int64_t least_x,
                     const std::array<int64_t, 3>& most)
{
    for (std::size_t axis = 0; !text.empty(); ++axis) {
        const std::size_t comma = std::min(text.find(','), text.size());
        if (axis == to.size())
            throw parameter_error(
                fmt::format("{} has over three numbers; give x, x,y or x,y,z", name));
        int64_t value = 0;
        try {
            text::parse(text.substr(0, comma), value);
        } catch (const parameter_error& cause) {
            throw parameter_error(fmt::format("{}: {}", name, cause.what()));
        }
        detail::check_range(name, static_cast<double>(value), axis == 0 ? least_x : 1,
                            most[axis]);
        to[axis] = static_cast<unsigned>(value);
        text.remove_prefix(std::min(comma + 1, text.size()));
    }
}

launch_shape read_shape(const kernel_launch_options& settings)
{
    launch_shape shape;
    read_dimensions("threads", settings.threads, shape.threads, 1, { 1024, 1024, 64 });
    read_dimensions("blocks", settings.blocks, shape.blocks, 0,
                    { INT32_MAX, 65535, 65535 });
    shape.shared_bytes = static_cast<unsigned>(settings.shared_bytes);
    if (shape.block_threads() > 1024)
        throw parameter_error(
            fmt::format("threads makes blocks of {}; give at most 1024 in all",
                        shape.block_threads()));
    if (shape.blocks[0] > 0 && settings.items_per_block)
        throw parameter_error(
            "blocks and items_per_block both set the grid; leave one out");
    return shape;
}

void refuse_launch_settings(const kernel_launch_options& settings)
{
    detail::for_each_parameter<kernel_launch_options>([&](const auto& row) {
        if (settings.*row.member != kernel_launch_options().*row.member)
            throw parameter_error(fmt::format(
                "{} is for a __global__ function, and the source has none; leave it out",
                row.name));
    });
}

} // namespace

recipe::recipe(const kernel_options& settings, purpose use)
    : d_signature(validated(settings)),
      d_source(settings.file.empty() ? "source" : settings.file, source_text(settings)),
      d_folder(std::filesystem::absolute(settings.file.empty() ? "source" : settings.file)
                   .parent_path()),
      d_lookback(settings.lookback),
      d_shape(read_shape(settings))
{
    if (d_source.tokens().empty())
        throw parameter_error("the kernel has no code; give source or file");
    d_program.add(prelude::host);
    d_program.add(prelude::standard);
    d_program.add(prelude::common);
    d_program.add(d_signature.declaration());
    if (has_functions()) {
        const auto called =
            use == purpose::running ? std::optional(settings.function) : std::nullopt;
        add_functions(d_program, d_source, d_signature, called);
        d_has_own_headers = includes_from(d_source, d_folder);
        d_block_elements = settings.items_per_block
                               ? *settings.items_per_block * d_signature.outputs[0].length
                               : d_shape.block_threads();
    } else {
        refuse_launch_settings(settings);
        const fused_expressions fused =
            add_expressions(d_program, d_source, d_signature, d_lookback);
        d_lookback = fused.lookback;
        d_block_elements = fused.thread_elements * d_shape.block_threads();
    }
    for (const port& input : d_signature.inputs)
        if (d_lookback > most_lookback_bytes / input.item_bytes())
            throw parameter_error(fmt::format("the kernel looks back {} items of {} "
                                              "bytes, which is over the limit of 256 MiB",
                                              d_lookback, input.item_bytes()));
}

int64_t recipe::largest_batch() const
{
    int64_t longest = 1;
    for (const auto* side : { &d_signature.inputs, &d_signature.outputs })
        for (const port& own : *side)
            longest = std::max(longest, own.length);
    return (1 << 28) / longest;
}

launch_shape recipe::shape_for(int64_t items) const
{
    launch_shape shape = d_shape;
    if (shape.blocks[0] == 0)
        shape.blocks[0] = static_cast<unsigned>(
            ceil_div(items * d_signature.outputs[0].length, d_block_elements));
    return shape;
}

} // namespace gr::gpudsp::kernels
