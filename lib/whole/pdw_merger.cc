// SPDX-License-Identifier: GPL-3.0-or-later
#include "emitters/sorter.h"
#include "io/iq_recording.h"
#include "io/parallel.h"
#include "io/pdw_output.h"
#include "pulse/arrival_math.h"
#include "pulse/detection_rules.h"
#include "pulse/stream_clock.h"

#include <gnuradio/gpudsp/pdw_merger.h>

#include <algorithm>

namespace gr::gpudsp {
namespace {

/// Far more than the noise floor, and the filter that removes carriers, look either way.
constexpr int64_t settling_samples = 1 << 18;

/// A pulse, and then a gap that may join it to the next, can each last longest_pulse.
/// That far must a slice read past its end, and that far back two slices must agree.
constexpr int64_t deciding_samples = 2 * longest_pulse + settling_samples;

/// A pulse that a slice meets in its middle is split or over before that stretch.
constexpr int64_t lead_samples = deciding_samples + longest_pulse + settling_samples;

/// A fixed threshold takes the floor of every other frame.
constexpr int64_t slice_alignment = 2 * frame_samples;

class pdw_merger_impl final : public pdw_merger
{
public:
    pdw_merger_impl(std::shared_ptr<const iq_recording> recording,
                    const options& settings)
        : d_recording(std::move(recording)), d_settings(settings)
    {
        follow_events();
        if (settings.emitters)
            d_sorter.emplace(
                validated<sorting_options>(settings),
                [this](const pdw* words, int64_t count) { write(words, count); });
        check_distinct(settings.outputs);
        for (const std::string& path : settings.outputs)
            d_outputs.push_back(make_pdw_output(path));
        for (const auto& output : d_outputs)
            output->check(origin());
    }

    recording_slice slice_from(int64_t own_first) const override
    {
        return slice_of(start_for(own_first), own_first,
                        d_settings.slice_samples.value_or(0));
    }

    std::optional<recording_slice>
    add(const recording_slice& slice, const pdw* words, int64_t count) override
    {
        const auto from = [&](int64_t sample) {
            return std::partition_point(words, words + count, [&](const pdw& word) {
                return slice.first + word.start_sample < sample;
            });
        };
        const auto places_before = [&](int64_t border) {
            std::vector<place> places;
            std::transform(from(border - deciding_samples), from(border),
                           std::back_inserter(places), [&](const pdw& word) {
                               return place(slice.first + word.start_sample,
                                            word.width_samples,
                                            word.flags & pulse_flag::split);
                           });
            return places;
        };
        // Doubling the length keeps the work linear under an endless carrier.
        if (slice.first > d_trusted.first &&
            places_before(slice.own_first) != d_border_places)
            return slice_of(d_trusted, slice.own_first,
                            slice.own_first - d_trusted.first);

        if (slice.own_first == 0)
            for (const auto& output : d_outputs)
                output->begin(origin());
        d_trusted = { slice.first, slice.frames_before };
        if (slice.own_end)
            d_border_places = places_before(*slice.own_end);
        take(from(slice.own_first), from(slice.own_end.value_or(INT64_MAX)), slice.first);
        return std::nullopt;
    }

    void finish(int64_t samples) override
    {
        d_statistics.samples = samples;
        if (d_sorter)
            d_sorter->flush();
        for (const auto& output : d_outputs)
            output->settle(true);
    }

    void abandon() override
    {
        for (const auto& output : d_outputs)
            output->settle(false);
    }

    detector_statistics statistics() const override { return d_statistics; }

    std::vector<emitter_summary> emitters() const override
    {
        return d_sorter ? d_sorter->summaries() : std::vector<emitter_summary>();
    }

private:
    using place = std::tuple<int64_t, int32_t, uint32_t>;

    struct reading_start {
        int64_t first = 0;
        int64_t frames_before = 0;
    };

    void follow_events()
    {
        const stream_event& start = d_recording->events().front();
        stream_clock clock;
        clock.begin({ start.rate, start.center.value_or(0), d_settings.start_time }, 0);
        for (const stream_event& event : d_recording->events()) {
            if (clock.breaks_of(event) != 0)
                d_stretches.push_back(event.sample);
            clock.apply(event);
        }
        d_spans.assign(clock.spans().begin(), clock.spans().end());
        d_statistics.gaps = clock.gaps();
        d_statistics.retunes = clock.retunes();
    }

    pdw_origin origin() const
    {
        return { d_recording->events().front().rate, d_recording,
                 [this] { return d_statistics.samples; } };
    }

    /// The detector's frames count from the latest break, and a filter's from the start.
    reading_start start_for(int64_t own_first) const
    {
        int64_t latest = std::max<int64_t>(own_first - lead_samples, 0);
        auto stretch =
            std::upper_bound(d_stretches.begin(), d_stretches.end(), latest) - 1;
        for (; *stretch % d_settings.grain != 0; --stretch)
            latest = *stretch - 1;
        const int64_t skipped = (latest - *stretch) / slice_alignment * slice_alignment;
        return { *stretch + skipped, skipped / frame_samples };
    }

    recording_slice
    slice_of(const reading_start& start, int64_t own_first, int64_t samples) const
    {
        recording_slice slice{ start.first, std::nullopt, start.frames_before, own_first,
                               std::nullopt };
        const auto length = d_recording->length();
        if (!length || !d_settings.slice_samples)
            return slice;
        samples = std::max(samples, *d_settings.slice_samples);
        // No cut is worth making where the next slice would read most of this one again.
        int64_t end = own_first + samples;
        while (end < *length &&
               end - start_for(end).first > lead_samples + slice_alignment + samples)
            end += samples;
        if (end + deciding_samples < *length) {
            slice.own_end = end;
            slice.count = end + deciding_samples - start.first;
        }
        return slice;
    }

    void take(const pdw* begin, const pdw* end, int64_t shift)
    {
        constexpr int64_t batch = 16 * pdw_output::rows_in_step;
        while (begin != end) {
            std::vector<pdw> words(begin, begin + std::min<int64_t>(end - begin, batch));
            begin += words.size();
            for (pdw& word : words)
                place_in_stream(word, shift);
            const auto count = static_cast<int64_t>(words.size());
            d_sorter ? d_sorter->add(words.data(), count) : write(words.data(), count);
        }
    }

    /// Sets all that depends on the samples and pulses before the slice.
    void place_in_stream(pdw& word, int64_t shift)
    {
        word.start_sample += shift;
        const clock_span span = clock_spans{ d_spans[0], d_spans.data() + 1,
                                             static_cast<int64_t>(d_spans.size()) - 1 }
                                    .at(word.start_sample);
        word.toa_s = span.seconds_at(word.start_sample);
        word.toa_utc = span.utc_at(word.start_sample);
        if (!std::isnan(word.toa_offset_samples))
            move_to_arrival(word);

        const uint32_t breaks =
            (span.gaps != d_previous_span.gaps ? pulse_flag::gap : 0) |
            (span.retunes != d_previous_span.retunes ? pulse_flag::retune : 0);
        word.flags |= breaks;
        word.pri_s = d_statistics.pulses == 0 || breaks != 0
                         ? NAN
                         : interval_before(word, d_previous.start_sample,
                                           d_previous.toa_offset_samples);
        d_previous = word;
        d_previous_span = span;
        ++d_statistics.pulses;
    }

    void write(const pdw* words, int64_t count)
    {
        in_parallel(
            d_outputs.size(),
            [&](std::size_t index) { d_outputs[index]->write(words, count); },
            count >= pdw_output::rows_in_step);
    }

    std::shared_ptr<const iq_recording> d_recording;
    options d_settings;
    std::vector<int64_t> d_stretches{ 0 }; ///< where each begins
    std::vector<clock_span> d_spans;
    std::vector<std::unique_ptr<pdw_output>> d_outputs;
    std::optional<emitters::sorter> d_sorter;

    reading_start d_trusted; ///< of the latest slice that was taken
    std::vector<place> d_border_places;
    pdw d_previous;
    clock_span d_previous_span;
    detector_statistics d_statistics;
};

} // namespace

std::unique_ptr<pdw_merger>
pdw_merger::make(std::shared_ptr<const iq_recording> recording, const options& settings)
{
    return std::make_unique<pdw_merger_impl>(std::move(recording), settings);
}

} // namespace gr::gpudsp
