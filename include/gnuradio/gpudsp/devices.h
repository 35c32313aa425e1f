// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/api.h>

#include <cstdint>
#include <string>
#include <vector>

namespace gr::gpudsp {

struct device_info {
    std::string name;        ///< as the `device` parameter takes it
    std::string description; ///< the hardware
    std::string problem;     ///< why it cannot be used; empty if it can
};

/// The CPU and every NVIDIA GPU in this machine, usable or not.
GPUDSP_API std::vector<device_info> list_devices();

/// Every byte that one block has moved between host and device memory.
struct transfer_counts {
    std::uint64_t to_device;
    std::uint64_t to_host;
};

/// How often this process has asked for working memory or planned an FFT.
struct resource_counts {
    std::uint64_t allocations;
    std::uint64_t fft_plans;
};

GPUDSP_API resource_counts resources_used();

} // namespace gr::gpudsp
