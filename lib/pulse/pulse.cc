// SPDX-License-Identifier: GPL-3.0-or-later
#include <gnuradio/gpudsp/pulse.h>

namespace gr::gpudsp {

// The GRC definitions give these sizes.
static_assert(sizeof(pdw) == 144 && sizeof(pulse_record) == 80);

std::string flag_names(std::uint32_t flags)
{
    std::string names;
    for (const auto& [flag, name] :
         { std::pair{ pulse_flag::clipped, "clipped" },
           std::pair{ pulse_flag::truncated, "truncated" },
           std::pair{ pulse_flag::split, "split" },
           std::pair{ pulse_flag::nonfinite, "nonfinite" },
           std::pair{ pulse_flag::gap, "gap" }, std::pair{ pulse_flag::retune, "retune" },
           std::pair{ pulse_flag::overlap, "overlap" } })
        if ((flags & flag) != 0)
            names.append(names.empty() ? "" : "|").append(name);
    return names;
}

std::string_view modulation_name(modulation_kind kind)
{
    constexpr std::string_view names[]{
        "", "none", "linear_fm", "phase_coded", "frequency_stepped", "other"
    };
    const auto index = static_cast<std::size_t>(kind);
    return index < std::size(names) ? names[index] : "";
}

} // namespace gr::gpudsp
