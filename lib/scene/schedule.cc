// SPDX-License-Identifier: GPL-3.0-or-later
#include "scene/schedule.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace gr::gpudsp {

int64_t scene_length(const scene_options& scene)
{
    constexpr double most = 1e18;
    const double samples = scene.duration ? *scene.duration * scene.sample_rate : most;
    if (samples > most)
        throw parameter_error(
            fmt::format("duration is {:g} samples; give at most {:g}", samples, most));
    return std::llround(samples);
}

void pulse_schedule::instant::add(double samples)
{
    part += samples;
    whole += static_cast<int64_t>(part);
    part -= std::floor(part);
}

pulse_schedule::pulse_schedule(const scene_options& scene)
    : d_scene(scene), d_length(scene_length(scene))
{
    double rate = 0;
    const auto add = [&](const scene_emitter& emitter, double interval) {
        sender own{
            emitter, dice(scene.seed, 2 + static_cast<int>(d_senders.size())), {}, 0, {}
        };
        own.due.add(2 * scene_edge + own.chance.between(0, interval));
        d_senders.push_back(own);
    };
    for (const scene_emitter& emitter : draw_emitters(scene)) {
        add(emitter, emitter.mean_interval());
        rate += (1 - scene.missing) / emitter.mean_interval();
    }
    // A share so small would give no pulse, but times that overflow.
    if (scene.spurious > 1e-12) {
        d_spurious_interval = (1 - scene.spurious) / (scene.spurious * rate);
        add({}, d_spurious_interval);
    }
    d_next = draw();
}

double pulse_schedule::next_interval(sender& own) const
{
    const scene_emitter& emitter = own.emitter;
    if (emitter.intervals.empty())
        return -d_spurious_interval * std::log1p(-own.chance.between(0, 1));
    return emitter.intervals[own.turn++ % emitter.intervals.size()] *
           (1 + own.chance.between(-emitter.jitter, emitter.jitter));
}

pulse_schedule::entry pulse_schedule::draw()
{
    for (;;) {
        const auto own = std::min_element(
            d_senders.begin(), d_senders.end(),
            [](const sender& a, const sender& b) { return a.due.since(b.due) < 0; });
        const instant now = own->due;
        own->due.add(next_interval(*own));
        const auto& channels = own->emitter.frequencies;
        const bool is_spurious = channels.empty();
        dice& chance = own->chance;
        constexpr int lead = static_cast<int>(scene_edge) / 2;
        const scene_pulse pulse{
            now.whole - lead, static_cast<float>(lead + now.part),
            is_spurious
                ? draw_frequency(chance)
                : channels[chance.whole(0, static_cast<int>(channels.size()) - 1)],
            static_cast<float>(chance.between(0, 1)),
            is_spurious ? draw_tone(chance) : own->emitter.shape
        };
        const bool is_cut =
            pulse.first < d_length && pulse.first + pulse.length() > d_length;
        if ((!is_spurious && chance.between(0, 1) < d_scene.missing) || is_cut)
            continue;

        const auto seconds_since = [&](std::optional<instant>& latest) {
            const auto earlier = std::exchange(latest, now);
            return earlier ? now.since(*earlier) / d_scene.sample_rate : NAN;
        };
        pdw truth = describe(pulse);
        truth.pri_s = seconds_since(d_latest);
        if (!is_spurious) {
            truth.emitter = static_cast<std::int32_t>(own - d_senders.begin()) + 1;
            truth.emitter_pri_s = seconds_since(own->latest);
        }
        return { pulse, truth };
    }
}

pdw pulse_schedule::describe(const scene_pulse& pulse) const
{
    const waveform& shape = pulse.shape;
    const double rate = d_scene.sample_rate;
    const auto hertz = static_cast<float>(rate);
    const auto pieces = static_cast<float>(shape.pieces);
    const float lead = std::ceil(pulse.arrival);
    pdw word;
    word.start_sample = pulse.first + static_cast<int64_t>(lead);
    word.width_samples =
        static_cast<std::int32_t>(std::floor(pulse.arrival + shape.width) - lead) + 1;
    word.toa_offset_samples = pulse.arrival - lead;
    word.toa_s = (static_cast<double>(pulse.first) + pulse.arrival) / rate;
    word.width_s = shape.width / rate;
    word.sample_rate_hz = rate;
    word.center_hz = d_scene.center;
    word.frequency_hz = d_scene.center + pulse.frequency * rate;
    word.amplitude = shape.amplitude;
    word.top_dbfs = word.power_dbfs = 20 * std::log10(shape.amplitude);
    word.snr_db = word.top_dbfs - 20 * std::log10(noise_rms(d_scene));
    word.rise_s = word.fall_s = 0.8F * scene_edge / hertz;
    word.overshoot_pct = word.droop_pct = 0;
    word.modulation = shape.modulation;
    word.bandwidth_hz = hertz * (shape.band == 0 ? 1.2067F * pieces / shape.width
                                                 : std::abs(shape.band) * pieces);
    if (shape.modulation == modulation_kind::linear_fm)
        word.chirp_rate_hz_s = shape.band / shape.width * hertz * hertz;
    if (shape.modulation == modulation_kind::phase_coded)
        word.chips = shape.pieces;
    return word;
}

void pulse_schedule::advance_to(int64_t end,
                                std::vector<scene_pulse>& pulses,
                                std::vector<pdw>& truths)
{
    while (d_next.pulse.first < std::min(end, d_length)) {
        auto [pulse, truth] = std::exchange(d_next, draw());
        const double fall = truth.toa_s + truth.width_s;
        if (truth.toa_s < d_busy_until ||
            (d_next.truth.toa_s < fall && d_next.pulse.first < d_length))
            truth.flags = pulse_flag::overlap;
        d_busy_until = std::max(d_busy_until, fall);
        pulses.push_back(pulse);
        truths.push_back(truth);
    }
}

} // namespace gr::gpudsp
