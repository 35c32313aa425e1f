// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/api.h>
#include <gnuradio/gpudsp/utc_time.h>

#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

namespace gr::gpudsp {

/// The longest pulse that is measured whole, in samples. Longer ones are split.
constexpr std::int64_t longest_pulse = std::int64_t{ 1 } << 22;

namespace pulse_flag {
constexpr std::uint32_t clipped = 1;   ///< I or Q reaches 127/128 of full scale
constexpr std::uint32_t truncated = 2; ///< cut by a break, or the stream's start or end
constexpr std::uint32_t split = 4;     ///< a piece of a pulse beyond longest_pulse
constexpr std::uint32_t nonfinite = 8; ///< holds or borders a NaN or infinite sample
constexpr std::uint32_t gap = 16; ///< cut by lost samples, or the first pulse after them
constexpr std::uint32_t retune = 32;  ///< likewise, for a new centre or rate
constexpr std::uint32_t overlap = 64; ///< holds two pulses on different frequencies
} // namespace pulse_flag

/// The names of the set flags, joined by '|'.
GPUDSP_API std::string flag_names(std::uint32_t flags);

enum class modulation_kind : std::uint16_t {
    unknown,
    none,
    linear_fm,
    phase_coded,
    frequency_stepped,
    other,
};

/// As the enumerator is spelt, but empty for `unknown`.
GPUDSP_API std::string_view modulation_name(modulation_kind kind);

/// A detected pulse, and where its samples lie in the detector's second stream.
struct pulse_record {
    std::int64_t start_sample; ///< in the detector's input
    std::int64_t offset;       ///< of the first guard sample, in the packed stream
    std::int32_t length;       ///< packed samples, guards included
    std::int32_t width;        ///< the pulse's own samples
    std::uint16_t lead;        ///< guard samples before the pulse
    std::uint16_t flags;
    float noise_power; ///< the floor at the pulse's start; 0 or NaN where unknown
    float dc_i;        ///< the offset to subtract from the packed samples
    float dc_q;
    // What tags and setters have said, as of the pulse's start.
    double sample_rate; ///< 0 if they have said nothing; the two times are then unset
    double center;      ///< NaN if they have not given it
    double toa_s;
    utc_time toa_utc;
    std::uint32_t gaps; ///< so far
    std::uint32_t retunes;
};

/// A pulse descriptor word. A value that cannot be measured is NaN, or 0 if it is whole.
/// docs/measurement.md defines each. They lie in the order of the columns, since NumPy
/// can save no other.
struct pdw {
    std::int64_t start_sample = 0;
    std::int32_t width_samples = 0;
    std::int32_t padding = 0;
    double toa_s = NAN;
    double width_s = NAN;
    double pri_s = NAN;
    double frequency_hz = NAN;
    float bandwidth_hz = NAN;
    float amplitude = NAN;
    float power_dbfs = NAN;
    float snr_db = NAN;
    double center_hz = NAN;
    utc_time toa_utc;
    double sample_rate_hz = NAN;
    float toa_offset_samples = NAN;
    float rise_s = NAN;
    float fall_s = NAN;
    float top_dbfs = NAN;
    float power_dbm = NAN;
    float overshoot_pct = NAN;
    float droop_pct = NAN;
    float chirp_rate_hz_s = NAN;
    modulation_kind modulation = modulation_kind::unknown;
    std::uint16_t chips = 0;
    std::int32_t emitter = 0;
    double emitter_pri_s = NAN;
    std::uint32_t flags = 0;
    std::int32_t end_padding = 0;
};

/// Calls `visit(name, member)` for each PDW column, in the order of the files.
template <class Visit>
constexpr void for_each_pdw_column(Visit&& visit)
{
    visit("start_sample", &pdw::start_sample);
    visit("width_samples", &pdw::width_samples);
    visit("toa_s", &pdw::toa_s);
    visit("width_s", &pdw::width_s);
    visit("pri_s", &pdw::pri_s);
    visit("frequency_hz", &pdw::frequency_hz);
    visit("bandwidth_hz", &pdw::bandwidth_hz);
    visit("amplitude", &pdw::amplitude);
    visit("power_dbfs", &pdw::power_dbfs);
    visit("snr_db", &pdw::snr_db);
    visit("center_hz", &pdw::center_hz);
    visit("toa_utc", &pdw::toa_utc);
    visit("sample_rate_hz", &pdw::sample_rate_hz);
    visit("toa_offset_samples", &pdw::toa_offset_samples);
    visit("rise_s", &pdw::rise_s);
    visit("fall_s", &pdw::fall_s);
    visit("top_dbfs", &pdw::top_dbfs);
    visit("power_dbm", &pdw::power_dbm);
    visit("overshoot_pct", &pdw::overshoot_pct);
    visit("droop_pct", &pdw::droop_pct);
    visit("chirp_rate_hz_s", &pdw::chirp_rate_hz_s);
    visit("modulation", &pdw::modulation);
    visit("chips", &pdw::chips);
    visit("emitter", &pdw::emitter);
    visit("emitter_pri_s", &pdw::emitter_pri_s);
    visit("flags", &pdw::flags);
}

/// What a detector has seen so far. Levels are NaN until they are known.
struct detector_statistics {
    std::int64_t samples = 0;
    std::int64_t pulses = 0;
    std::int64_t too_short = 0;  ///< rejected by min_width
    std::int64_t too_long = 0;   ///< rejected by max_width
    double floor_dbfs = NAN;     ///< the latest noise floor
    double threshold_dbfs = NAN; ///< the latest threshold
    double strongest_dbfs = NAN; ///< the highest level compared with the threshold
    std::int64_t gaps = 0;
    std::int64_t retunes = 0;
    double late_seconds = 0; ///< the furthest that it has fallen behind a live source
    // Signs, under a threshold that follows the floor, that a preset would find more.
    std::int64_t spikes = 0;         ///< bursts of up to 3 samples that were passed over
    std::int64_t filled_gaps = 0;    ///< gaps as short within pulses, which were filled
    std::int64_t dense_trains = 0;   ///< of such pulses, which passed for noise
    std::int64_t weak_stretches = 0; ///< above the noise, yet below the threshold
};

} // namespace gr::gpudsp
