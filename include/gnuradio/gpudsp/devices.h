// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/api.h>

#include <cstdint>
#include <string>
#include <vector>

namespace gr::gpudsp {

/// On a port of a user's kernel or block.
constexpr std::int64_t largest_item_bytes = 4 << 20;

struct device_info {
    std::string name;           ///< as the `device` parameter takes it
    std::string description;    ///< the hardware
    std::string problem;        ///< why it cannot be used; empty if it can
    std::uint64_t memory_bytes; ///< 0 if unknown
    std::string capability;     ///< CUDA's, as in "9.0"; empty if it has none
};

/// The CPU and every NVIDIA GPU in this machine, usable or not.
GPUDSP_API std::vector<device_info> list_devices();

/// What a `device` parameter stands for here: "cpu" or "cuda:N".
GPUDSP_API std::string device_name(const std::string& device);

/// In bytes a second, from and to pinned memory.
struct link_speed {
    double to_device;
    double to_host;
};

/// Times a few large copies each way.
GPUDSP_API link_speed measure_link(const std::string& device);

/// Every byte that one block has moved between host and device memory.
struct transfer_counts {
    std::uint64_t to_device;
    std::uint64_t to_host;
};

/// How often this process has asked for working memory, planned an FFT, or compiled a
/// user's kernel that was not in the cache.
struct resource_counts {
    std::uint64_t allocations;
    std::uint64_t fft_plans;
    std::uint64_t compilations;
};

GPUDSP_API resource_counts resources_used();

} // namespace gr::gpudsp
