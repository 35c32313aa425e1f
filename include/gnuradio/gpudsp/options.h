// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The groups of settings that blocks and array functions are made from.

#include <gnuradio/gpudsp/parameters.h>

namespace gr::gpudsp {

struct device_options {
    std::string device = "auto";

    static constexpr auto parameters()
    {
        return std::tuple{ parameter{ "device", &device_options::device, "",
                                      "auto, cpu, cuda or cuda:N" } };
    }
};

struct format_options {
    std::optional<sample_format> format;

    static constexpr auto parameters()
    {
        return std::tuple{ parameter{
            "format", &format_options::format, "",
            "sc16q11, cs16, cs8, cu8 or cf32, or the SigMF name of one" } };
    }
};

/// For what reads files, which hold more formats than streams do.
struct stored_format_options {
    std::optional<stored_format> format;

    static constexpr auto parameters()
    {
        return std::tuple{ parameter{
            "format", &stored_format_options::format, "",
            "sc16q11, cs16, cs8, cu8, cf32 or a SigMF datatype; by default, what the "
            "file says" } };
    }
};

struct rate_options {
    std::optional<double> sample_rate;

    static constexpr auto parameters()
    {
        return std::tuple{ parameter{ "sample_rate", &rate_options::sample_rate, "Hz",
                                      "complex samples a second", 1e-3, 1e13 } };
    }

    /// The rate, or a parameter_error that says `user` needs it.
    GPUDSP_API double required_rate(const std::string& user) const;
};

struct tuning_options {
    std::optional<double> center;

    static constexpr auto parameters()
    {
        return std::tuple{ parameter{
            "center", &tuning_options::center, "Hz",
            "the frequency that the radio was tuned to; 0 if nothing says", -1e15,
            1e15 } };
    }
};

struct playback_options {
    std::int64_t offset = 0;
    std::optional<std::int64_t> count;
    bool repeat = false;

    static constexpr auto parameters()
    {
        using self = playback_options;
        return std::tuple{
            parameter{ "offset", &self::offset, "samples",
                       "skipped at the start of the file", 0.0, 1e18 },
            parameter{ "count", &self::count, "samples",
                       "the most to read; all by default", 0.0, 1e18 },
            parameter{ "repeat", &self::repeat, "", "play those samples without end" },
        };
    }
};

struct channel_options {
    std::optional<std::int64_t> channel;
    bool swap_iq = false;

    static constexpr auto parameters()
    {
        using self = channel_options;
        return std::tuple{
            parameter{ "channel", &self::channel, "",
                       "which of several IQ channels to read, counted from 0", 0.0, 1e6 },
            parameter{ "swap_iq", &self::swap_iq, "", "the file has Q before I" },
        };
    }
};

struct clock_options {
    std::optional<utc_time> start_time;

    static constexpr auto parameters()
    {
        return std::tuple{ parameter{
            "start_time", &clock_options::start_time, "",
            "of the first sample: 2026-03-01T12:00:00.5Z, or now for this computer's "
            "clock; by default, what the file or the radio says" } };
    }
};

struct detection_options {
    std::optional<level> threshold;
    std::optional<double> hysteresis;
    std::optional<duration> min_width;
    std::optional<duration> max_width;
    duration min_gap{ 0 };

    static constexpr auto parameters()
    {
        using self = detection_options;
        return std::tuple{
            parameter{ "threshold", &self::threshold, "",
                       "a magnitude (0.1), a level (-20dBFS) or a height above the noise "
                       "floor (12dB); automatic by default, from 9dB" },
            parameter{ "hysteresis", &self::hysteresis, "dB",
                       "how far below the threshold a pulse ends; by default 0 for a "
                       "fixed threshold, and 5 for one that follows the floor",
                       0.0, 60.0 },
            parameter{ "min_width", &self::min_width, "",
                       "shorter pulses are rejected; samples (10) or time (1us); by "
                       "default 4, or 1 with the short preset" },
            parameter{ "max_width", &self::max_width, "",
                       "longer pulses are rejected; samples or time; none by default" },
            parameter{ "min_gap", &self::min_gap, "",
                       "pulses with a shorter gap are joined; samples or time" },
        };
    }
};

struct floor_options {
    std::optional<double> min_floor;
    std::int64_t frames_before = 0; ///< no user's setting: see recording_slice

    static constexpr auto parameters()
    {
        return std::tuple{ parameter{
            "min_floor", &floor_options::min_floor, "dBFS",
            "the noise floor counts as at least this; none by default", -300.0, 300.0 } };
    }
};

struct preset_options {
    preset_kind preset = preset_kind::usual;
    std::optional<double> false_alarm_rate;

    static constexpr auto parameters()
    {
        using self = preset_options;
        return std::tuple{
            parameter{
                "preset", &self::preset, "",
                "default; short for pulses of 1 to 3 samples; weak for long pulses "
                "under 10 dB SNR" },
            parameter{ "false_alarm_rate", &self::false_alarm_rate, "",
                       "false pulses for each sample of noise, which sets a preset's "
                       "threshold; 1e-9 by default",
                       1e-15, 1e-4 },
        };
    }
};

struct measurement_options {
    bool intrapulse = false;
    std::optional<double> reference_level;

    static constexpr auto parameters()
    {
        using self = measurement_options;
        return std::tuple{
            parameter{ "intrapulse", &self::intrapulse, "",
                       "also measure overshoot, droop, modulation, chirp rate and "
                       "overlap, which is slower" },
            parameter{ "reference_level", &self::reference_level, "dBm",
                       "the power that reads as 0 dBFS, for the column power_dbm", -300.0,
                       300.0 },
        };
    }
};

struct spectrum_options {
    std::int64_t spectrum_size = 4096;
    window_kind window = window_kind::hann;

    static constexpr auto parameters()
    {
        using self = spectrum_options;
        return std::tuple{
            parameter{ "spectrum_size", &self::spectrum_size, "bins",
                       "size of each pulse's spectrum, a power of two", 16.0, 65536.0 },
            parameter{ "window", &self::window, "",
                       "the spectrum's window, which spans the pulse: rectangular, hann, "
                       "hamming, blackman, blackman-harris or flattop" },
        };
    }
};

struct signal_options {
    signal_type type = signal_type::complex;

    static constexpr auto parameters()
    {
        return std::tuple{ parameter{
            "type", &signal_options::type, "",
            "the samples: complex, or float for a real signal" } };
    }
};

struct frame_options {
    std::int64_t fft_size = 2048;

    static constexpr auto parameters()
    {
        return std::tuple{ parameter{ "fft_size", &frame_options::fft_size, "samples",
                                      "the length of a frame, an even number", 16.0,
                                      65536.0 } };
    }
};

struct overlap_options {
    std::optional<std::int64_t> hop;
    window_shape window;

    static constexpr auto parameters()
    {
        using self = overlap_options;
        return std::tuple{
            parameter{ "hop", &self::hop, "samples",
                       "from one frame to the next; a quarter of a frame by default", 1.0,
                       0x1p24 },
            parameter{ "window", &self::window, "",
                       "one of GNU Radio's windows, with its parameter if it has one "
                       "(kaiser,8.6), or a frame's taps" },
        };
    }
};

struct padding_options {
    edge_mode pad_mode = edge_mode::constant;

    static constexpr auto parameters()
    {
        return std::tuple{ parameter{
            "pad_mode", &padding_options::pad_mode, "",
            "what lies past the signal's ends: constant (zeros), edge, reflect, "
            "symmetric, or steady to carry its tones on" } };
    }
};

struct level_options {
    stft_output output = stft_output::spectrum;
    bool normalize = false;

    static constexpr auto parameters()
    {
        using self = level_options;
        return std::tuple{
            parameter{ "output", &self::output, "",
                       "the complex spectrum, or its magnitude, power or db" },
            parameter{ "normalize", &self::normalize, "",
                       "scale magnitude, power and db so that a full-scale tone peaks at "
                       "1, or 0 dB" },
        };
    }
};

struct mask_options {
    per_part<std::int64_t> kernel{ 31, 31 };
    double power = 2;
    per_part<double> margin{ 1, 1 };

    static constexpr auto parameters()
    {
        using self = mask_options;
        return std::tuple{
            parameter{ "kernel", &self::kernel, "",
                       "the medians' odd length, or frames and bins apart (127,31)", 3.0,
                       4095.0 },
            parameter{ "power", &self::power, "",
                       "the masks' exponent; inf makes them hard", 1e-3,
                       std::numeric_limits<double>::infinity() },
            parameter{ "margin", &self::margin, "",
                       "how far a part's median must exceed the other's, or the harmonic "
                       "and the percussive part's apart (2,4)",
                       1e-9, 1e9 },
        };
    }
};

} // namespace gr::gpudsp
