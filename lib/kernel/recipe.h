// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "kernel/listing.h"
#include "kernel/signature.h"

#include <array>

namespace gr::gpudsp::kernels {

constexpr auto entry_name = "gpudsp_entry";

/// The CPU's entry reads it as seven numbers.
struct launch_shape {
    std::array<unsigned, 3> blocks{ 0, 1, 1 };
    std::array<unsigned, 3> threads{ 256, 1, 1 };
    unsigned shared_bytes = 0;

    unsigned block_threads() const { return threads[0] * threads[1] * threads[2]; }
};

/// A user's kernel as one program for any device, and how to launch it.
class recipe
{
public:
    enum class purpose {
        running,
        analysing, ///< leaves every __global__ function as it is
    };

    explicit recipe(const kernel_options& settings, purpose use = purpose::running);

    const signature& ports() const { return d_signature; }
    const user_source& source() const { return d_source; }
    const listing& program() const { return d_program; }
    bool has_functions() const { return d_source.has("__global__"); }

    /// Where the source's own headers are.
    const std::string& folder() const { return d_folder; }

    /// Whether it includes any, which may change while the source does not.
    bool has_own_headers() const { return d_has_own_headers; }

    /// Items before a batch that must be readable on each input.
    std::int64_t lookback() const { return d_lookback; }

    /// The most items in a launch, so that an int can count their elements.
    std::int64_t largest_batch() const;

    launch_shape shape_for(std::int64_t items) const;

private:
    signature d_signature;
    user_source d_source;
    listing d_program{ d_source };
    std::string d_folder;
    bool d_has_own_headers = false;
    std::int64_t d_lookback;
    launch_shape d_shape;
    std::int64_t d_block_elements = 0; ///< of the first output
};

} // namespace gr::gpudsp::kernels
