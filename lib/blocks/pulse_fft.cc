// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/block_runtime.h"
#include "blocks/detector_control.h"
#include "pulse/pulse_pairing.h"

#include <gnuradio/gpudsp/pulse_fft.h>

#include <climits>
#include <utility>

namespace gr::gpudsp {
namespace {

constexpr int64_t most_records = 1 << 15;

// Samples without a record belong to a record that is late, or to one that was dropped.
// They are held up to a limit, then hold the detector back, and are at last let go.
constexpr int64_t most_unplaced_samples = 2 * longest_pulse;
constexpr std::chrono::seconds longest_wait_for_record(2);

class pulse_fft_impl final : public pulse_fft
{
public:
    pulse_fft_impl(const options& settings, double rate, gpudsp::device& owner)
        : pulse_fft("pulse_fft",
                    { owner,
                      { sizeof(pulse_record), sizeof(cfloat) },
                      { pulse_output(owner, sizeof(pdw)),
                        pulse_output(owner, settings.spectrum_size * sizeof(float)) } }),
          d_settings(settings),
          d_tuning{ rate, settings.center.value_or(0) }
    {
    }

    double sample_rate() const override { return current().rate; }

    void set_sample_rate(double rate) override
    {
        validated(rate_options{ rate });
        retune("sample_rate", &tuning::rate, rate);
    }

    void set_center(double center) override
    {
        validated(tuning_options{ center });
        retune("center", &tuning::center, center);
    }

private:
    using clock = std::chrono::steady_clock;

    struct tuning {
        double rate;
        double center;
    };

    tuning current() const
    {
        const std::lock_guard lock(d_mutex);
        return d_tuning;
    }

    void retune(const char* name, double tuning::*member, double value)
    {
        const std::lock_guard lock(d_mutex);
        if (const auto detector = d_detector.lock())
            detector->set({ { name, text::show(value) } });
        else
            d_retuned = true;
        d_tuning.*member = value;
    }

    void begin_stream() override
    {
        d_pairing.reset();
        const auto [rate, center] = current();
        d_analyser.emplace(runtime().queue(), rate, center, d_settings, d_settings);
        d_stalled_since.reset();
    }

    /// A new detector counts its samples from zero again.
    void meet_neighbours() override
    {
        const long writer = runtime().input(1).writer()->unique_id();
        if (std::exchange(d_writer, writer) != writer && d_pairing)
            begin_stream();
        const auto detector =
            std::dynamic_pointer_cast<pulse_detector>(runtime().input(1).writer());
        const std::lock_guard lock(d_mutex);
        d_detector = detector;
        if (detector)
            detector->control().assume(d_tuning.rate, d_tuning.center);
    }

    progress step() override
    {
        input_port& record_port = runtime().input(0);
        input_port& sample_port = runtime().input(1);
        // Not in begin_stream(): the position is known only once the writer has started.
        if (!d_pairing)
            d_pairing.emplace(runtime().queue(), *d_analyser, sample_port.position());
        if (d_retuned.exchange(false))
            d_analyser->tune(current().rate, current().center);
        if (!d_pairing->wants_input()) {
            measure({});
            return progress::made;
        }

        const auto records = record_port.peek(most_records);
        d_pairing->add_records(static_cast<const pulse_record*>(records.data),
                               records.count);
        record_port.consume(records.count);
        if (records.last && !d_pairing->has_records())
            return progress::finished;

        const auto samples = sample_port.peek(has_room_for_samples() ? INT_MAX : 0);
        if (records.count == 0 && samples.count == 0)
            return samples.last && d_pairing->has_records() ? progress::finished
                                                            : progress::waiting;
        measure(samples);
        sample_port.consume(samples.count);
        return progress::made;
    }

    bool has_room_for_samples()
    {
        if (d_pairing->has_records())
            d_stalled_since.reset();
        if (d_pairing->has_records() ||
            d_pairing->held_samples() <= most_unplaced_samples)
            return true;
        if (!d_stalled_since)
            d_stalled_since = clock::now();
        if (clock::now() - *d_stalled_since < longest_wait_for_record)
            return false;
        d_pairing->forget_samples(most_unplaced_samples);
        return true;
    }

    void measure(const input_port::span& samples)
    {
        output_port& words = runtime().output(0);
        output_port* spectra = runtime().has_output(1) ? &runtime().output(1) : nullptr;
        const int64_t room = std::min(words.room(), spectra ? spectra->room() : INT_MAX);
        const int64_t count =
            d_pairing->advance(samples.data, samples.count, room, words.claim<pdw>(room),
                               spectra ? spectra->claim<float>(room) : nullptr);
        words.produce(count);
        if (spectra)
            spectra->produce(count);
    }

    options d_settings;
    mutable std::mutex d_mutex;
    tuning d_tuning;
    std::weak_ptr<pulse_detector> d_detector;
    std::atomic<bool> d_retuned = false;
    long d_writer = -1;
    std::optional<analyser> d_analyser;
    std::optional<pulse_pairing> d_pairing;
    std::optional<clock::time_point> d_stalled_since;
};

} // namespace

pulse_fft::sptr pulse_fft::make(const options& settings)
{
    const double rate = validated(settings).required_rate("pulse_fft");
    check_spectrum(settings);
    return gnuradio::make_block_sptr<pulse_fft_impl>(settings, rate,
                                                     choose_device(settings.device));
}

} // namespace gr::gpudsp
