// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What the `intrapulse` setting adds to a finished PDW.

#include "pulse/code_math.h"
#include "pulse/overlap_math.h"
#include "pulse/stepping_math.h"

namespace gr::gpudsp {

struct modulation_found {
    modulation_kind kind = modulation_kind::unknown;
    float sweep_rate = NAN; ///< in cycles a sample, for each sample
    phase_code code;
};

GPUDSP_STEP modulation_found classify(phase_track track, bool is_clipped)
{
    // Under 11.5 dB the phase cannot be unwrapped.
    constexpr float most_noise = 1 / (8 * pi * pi * 14);
    if (track.count < 8 || !(track.noise < most_noise))
        return {};
    // Clipping pulls the phase towards the corners, at worst in even jumps.
    track.noise += is_clipped ? 0.03F * 0.03F : 0;
    phase_parabola curve = fit_parabola(track, 0);
    const auto follows_curve = [&](float slack) {
        return track.explains(curve.misfit, curve.free, slack);
    };
    const bool is_exact = !is_clipped && follows_curve(0.01F);
    // A transmitter's phase swings as it switches on and off.
    if (!is_exact)
        curve =
            fit_parabola(track, lesser(track.count / 4, greater(track.count / 16, 4)));
    const double span = track.fall - track.rise;
    const auto time_bandwidth = static_cast<float>(fabs(curve.sweep_rate) * span * span);
    if (!is_exact && is_stepped(track))
        return { modulation_kind::frequency_stepped, NAN, {} };
    // It also wanders, the more so the further it sweeps.
    if (!is_exact &&
        !follows_curve(greater(is_clipped ? 0.075F : 0.035F, 2e-4F * time_bandwidth))) {
        const phase_code code = find_code(track);
        if (code.fits && (code.is_marked || !is_clipped))
            return { modulation_kind::phase_coded, NAN, code };
        return { is_clipped ? modulation_kind::unknown : modulation_kind::other,
                 NAN,
                 {} };
    }
    if (time_bandwidth < 1 || fabs(curve.sweep_rate) < 5 * curve.rate_error)
        return { modulation_kind::none, NAN, {} };
    const double cell = track.cell_size;
    return { modulation_kind::linear_fm,
             static_cast<float>(curve.sweep_rate / (cell * cell)),
             {} };
}

GPUDSP_STEP pulse_body body_of(const pulse_record& record,
                               const pdw& word,
                               cfloat* samples)
{
    const auto rate = static_cast<float>(word.sample_rate_hz);
    const float rise =
        std::isnan(word.toa_offset_samples) ? -0.5F : word.toa_offset_samples;
    const float fall = rise + static_cast<float>(word.width_s * word.sample_rate_hz);
    // A straight edge reaches 0.625 of its 10-90% time from its middle.
    const auto foot = [&](float seconds) {
        return std::isnan(seconds) ? 2 : 0.625F * seconds * rate;
    };
    // Its last two samples are kept, for the sake of short chips.
    const auto inwards = [&](float seconds) {
        return lesser(greater(0.5F, foot(seconds) - 2), (fall - rise) / 8);
    };
    const int first = lesser(
        greater(0, static_cast<int>(ceilf(rise + inwards(word.rise_s)))), record.width);
    const int end =
        lesser(record.width, static_cast<int>(fall - inwards(word.fall_s)) + 1);
    return { samples,
             rise,
             fall,
             foot(word.rise_s),
             foot(word.fall_s),
             first,
             greater(first, end),
             magnitude_noise(record) };
}

/// Copies the pulse to its frame, and flags it if it beats.
template <class Reader>
struct unpack_step {
    intrapulse_job job;
    Reader reader;

    GPUDSP_STEP void operator()(int64_t slot) const
    {
        const pulse_batch& batch = job.batch;
        const pulse_record& record = batch.records[batch.members[slot]];
        const pulse_span pulse(record);
        cfloat* frame = batch.frames + (slot << batch.order);
        reader.read_together(pulse.first, pulse.width, frame);
        lanes_meet();
        each_in(0, pulse.width, [&](int k) { frame[k] = pulse.clean(frame[k]); });
        lanes_meet();

        // Clipping makes a single tone beat.
        uint32_t& flags = job.words[batch.members[slot]].flags;
        if ((flags & (pulse_flag::clipped | pulse_flag::nonfinite)) != 0)
            return;
        const bool beats = has_beats(frame, pulse.width, 2 * magnitude_noise(record)) ||
                           is_one_beat(reader, record);
        lanes_meet();
        if (beats)
            once([&] { flags |= pulse_flag::overlap; });
    }
};

struct intrapulse_step {
    intrapulse_job job;

    GPUDSP_STEP void operator()(int64_t slot) const
    {
        const pulse_batch& batch = job.batch;
        const pulse_record& record = batch.records[batch.members[slot]];
        pdw word = job.words[batch.members[slot]];
        if ((word.flags & pulse_flag::nonfinite) != 0 || !(word.bandwidth_hz > 0))
            return;
        const pulse_body body =
            body_of(record, word, batch.frames + (slot << batch.order));
        const top_faults faults = find_top_faults(body);
        const bool is_clipped = (word.flags & pulse_flag::clipped) != 0;

        const double rate = word.sample_rate_hz;
        const int cell_size = cell_size_for(
            body.end - body.first, word.bandwidth_hz / static_cast<float>(rate),
            word.amplitude * word.amplitude / (2 * body.noise));
        lanes_meet();
        const modulation_found found =
            body.end == body.first
                ? modulation_found{}
                : classify(track_phase(body, (word.frequency_hz - word.center_hz) / rate,
                                       cell_size, job.phases + (slot << batch.order)),
                           is_clipped);

        // The dips of a filtered code can pass for beats.
        if ((word.flags & pulse_flag::overlap) != 0 && !found.code.is_marked) {
            word.rise_s = word.fall_s = word.top_dbfs = NAN;
        } else {
            word.flags &= ~pulse_flag::overlap;
            const bool is_whole =
                (word.flags & (pulse_flag::truncated | pulse_flag::split)) == 0;
            const bool is_true = is_whole && !is_clipped;
            // Without both edges the width is the detector's, and may be part of the top.
            const bool has_edges =
                word.width_s != record.width / rate || fabsf(faults.droop) < 0.01F;
            word.droop_pct = is_true && has_edges ? faults.droop : NAN;
            word.overshoot_pct = is_true ? faults.overshoot : NAN;
            word.modulation = found.kind;
            word.chirp_rate_hz_s = static_cast<float>(found.sweep_rate * rate * rate);
            word.chips =
                is_whole && found.code.chips <= UINT16_MAX ? found.code.chips : 0;
        }
        lanes_meet();
        once([&] { job.words[batch.members[slot]] = word; });
    }
};

template <class Backend>
void analyser_loops<Backend>::look_inside(stream& queue, const intrapulse_job& job)
{
    Backend::with(job.batch.samples, [&](auto reader) {
        Backend::teams(queue, 0, job.batch.count,
                       unpack_step<decltype(reader)>{ job, reader });
    });
    Backend::teams(queue, 0, job.batch.count, intrapulse_step{ job });
}

} // namespace gr::gpudsp
