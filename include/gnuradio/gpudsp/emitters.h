// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Sorting PDWs into emitters. docs/emitters.md gives the method.

#include <gnuradio/gpudsp/parameters.h>
#include <gnuradio/gpudsp/pulse.h>

namespace gr::gpudsp {

struct sorting_options {
    std::int64_t sort_window = 16384;
    std::int64_t min_pulses = 6;

    static constexpr auto parameters()
    {
        using self = sorting_options;
        return std::tuple{
            parameter{ "sort_window", &self::sort_window, "pulses",
                       "how many are sorted into emitters together, and so the most "
                       "that are held back",
                       64.0, 0x1p20 },
            parameter{ "min_pulses", &self::min_pulses, "pulses",
                       "the fewest that make a new emitter", 4.0, 64.0 },
        };
    }
};

struct waiting_options {
    std::optional<double> max_wait;

    static constexpr auto parameters()
    {
        return std::tuple{ parameter{
            "max_wait", &waiting_options::max_wait, "s",
            "the longest that sorting holds a PDW back, by this computer's clock; by "
            "default 2, or no limit for a recording that is read at full speed",
            1e-3, std::numeric_limits<double>::infinity() } };
    }
};

enum class pri_pattern { unknown, fixed, staggered, jittered, sliding };

/// As the enumerator is spelt, but empty for `unknown`.
GPUDSP_API std::string_view pri_pattern_name(pri_pattern kind);

/// What cannot be measured is NaN or empty.
struct emitter_summary {
    std::int32_t number = 0;
    std::int64_t pulses = 0;
    std::int64_t missed = 0;
    double first_s = NAN;
    double last_s = NAN;
    std::vector<double> frequencies_hz; ///< distinct channels, rising
    double frequency_min_hz = NAN;
    double frequency_max_hz = NAN;
    double width_s = NAN;
    double pri_s = NAN; ///< the mean, as if no pulse were missed
    pri_pattern pri_kind = pri_pattern::unknown;
    std::vector<double> pri_levels_s; ///< in the order that they are sent
    double pri_min_s = NAN;
    double pri_max_s = NAN;
    double frame_s = NAN; ///< the period of a stagger, a group or a slide
    double duty = NAN;
};

/// Fills the columns `emitter` and `emitter_pri_s`, as emitter_sorter would.
GPUDSP_API std::vector<emitter_summary>
sort_into_emitters(pdw* words, std::int64_t count, const sorting_options& settings);

/// For PDWs whose column `emitter` is filled.
GPUDSP_API std::vector<emitter_summary> summarise_emitters(const pdw* words,
                                                           std::int64_t count);

} // namespace gr::gpudsp
