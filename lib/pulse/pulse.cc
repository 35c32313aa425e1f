// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/gpudsp/pulse.h>

namespace gr::gpudsp {

// A ring's size is a multiple of both its item and 2 MiB, so odd items make it large.
static_assert(sizeof(pdw) == 64 && sizeof(pulse_record) == 40);

std::string flag_names(std::uint32_t flags)
{
    std::string names;
    for (const auto& [flag, name] : { std::pair{ pulse_flag::clipped, "clipped" },
                                      std::pair{ pulse_flag::truncated, "truncated" },
                                      std::pair{ pulse_flag::split, "split" },
                                      std::pair{ pulse_flag::nonfinite, "nonfinite" } })
        if ((flags & flag) != 0)
            names.append(names.empty() ? "" : "|").append(name);
    return names;
}

} // namespace gr::gpudsp
