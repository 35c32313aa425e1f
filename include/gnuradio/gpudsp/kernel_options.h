// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What a user's kernel is made from. docs/kernels.md describes the language.

#include <gnuradio/gpudsp/options.h>

namespace gr::gpudsp {

struct kernel_source_options {
    std::string source;
    std::string inputs = "complex x";
    std::string outputs = "complex y";
    std::string params;
    std::int64_t lookback = 0;
    std::string file;

    static constexpr auto parameters()
    {
        using self = kernel_source_options;
        return std::tuple{
            parameter{ "source", &self::source, "",
                       "element-wise expressions, or CUDA with a __global__ function" },
            parameter{ "inputs", &self::inputs, "",
                       "the input ports, as in 'complex x, float mask[1024]'" },
            parameter{ "outputs", &self::outputs, "", "the output ports, likewise" },
            parameter{ "params", &self::params, "",
                       "named values that can change while it runs, as in 'gain = 2, int "
                       "delay = 5'" },
            parameter{ "lookback", &self::lookback, "items",
                       "how far back a function, or an index that is not a plain number, "
                       "may read",
                       0.0, 0x1p26 },
            parameter{ "file", &self::file, "", "a file to read in place of source" },
        };
    }
};

/// For a __global__ function.
struct kernel_launch_options {
    std::string function;
    std::string threads;
    std::string blocks;
    std::optional<std::int64_t> items_per_block;
    std::int64_t shared_bytes = 0;

    static constexpr auto parameters()
    {
        using self = kernel_launch_options;
        return std::tuple{
            parameter{ "function", &self::function, "",
                       "which __global__ function, if there are several" },
            parameter{ "threads", &self::threads, "",
                       "a block's threads, as x or x,y or x,y,z; 256 by default" },
            parameter{ "blocks", &self::blocks, "",
                       "a fixed grid, likewise; by default, or for an x of 0, enough for "
                       "the batch" },
            parameter{ "items_per_block", &self::items_per_block, "items",
                       "that one block works on; by default, as many as give a thread to "
                       "each element of the first output",
                       1.0, 0x1p28 },
            parameter{ "shared_bytes", &self::shared_bytes, "bytes",
                       "of dynamic shared memory for each block", 0.0, 0x1p18 },
        };
    }
};

using kernel_options =
    options_of<kernel_source_options, kernel_launch_options, device_options>;

/// What the compiler and the driver say of each kernel in the source, as JSON. With a
/// `capability`, such as "8.6", or with no GPU, the figures need no driver.
GPUDSP_API std::string analyze_kernels(const kernel_options& settings,
                                       const std::string& capability = {});

} // namespace gr::gpudsp
