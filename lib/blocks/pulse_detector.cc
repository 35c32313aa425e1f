// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/block_runtime.h"
#include "pulse/detector.h"

#include <gnuradio/block_registry.h>
#include <gnuradio/gpudsp/pulse_detector.h>

#include <atomic>
#include <mutex>

namespace gr::gpudsp {
namespace {

class pulse_detector_impl final : public pulse_detector
{
public:
    pulse_detector_impl(const detection_rules& rules,
                        sample_format format,
                        gpudsp::device& owner)
        : pulse_detector("pulse_detector",
                         { owner,
                           { sample_bytes(format) },
                           { pulse_output(owner, sizeof(pulse_record)),
                             sample_output(owner, sizeof(cfloat)) } }),
          d_rules(rules),
          d_format(format),
          d_largest_batch(sample_output(owner, 1).ring_items / 2)
    {
    }

    detector_statistics statistics() const override
    {
        const std::lock_guard lock(d_mutex);
        return d_statistics;
    }

    void finish() override { d_finishing = true; }

private:
    void begin_stream() override
    {
        d_detector.emplace(runtime().queue(), d_rules, d_format, d_largest_batch,
                           detector::output::packed);
        d_found = {};
        d_ended = d_finishing = false;
        share_statistics();
    }

    void meet_neighbours() override { runtime().input(0).expect(d_format); }

    progress step() override
    {
        if (d_found.count == 0 && unsent_samples() == 0) {
            if (d_ended)
                return progress::finished;
            if (!detect())
                return progress::waiting;
        }
        // Records go first, so that a reader never holds samples that it cannot place.
        const int64_t records =
            runtime().output(0).copy_from(d_found.records, d_found.count);
        d_found.records += records;
        d_found.count -= records;
        if (d_found.count == 0 && unsent_samples() > 0) {
            const sample_view& packed = d_found.samples;
            d_next_sample += runtime().output(1).copy_from(
                packed.address(d_next_sample, sizeof(cfloat)), unsent_samples());
        }
        return progress::made;
    }

    bool detect()
    {
        input_port& in = runtime().input(0);
        auto samples = in.peek(std::min<int64_t>(d_largest_batch, max_noutput_items()));
        samples.last |= d_finishing.exchange(false);
        if (samples.count == 0 && !samples.last)
            return false;
        d_detector->begin(samples.data, samples.count, samples.last);
        in.gather_until_idle();
        d_found = d_detector->finish();
        in.consume(samples.count);
        d_next_sample = d_found.samples.begin;
        d_ended = samples.last;
        share_statistics();
        return true;
    }

    int64_t unsent_samples() const
    {
        return d_found.records != nullptr && runtime().has_output(1)
                   ? d_found.samples.end - d_next_sample
                   : 0;
    }

    void share_statistics()
    {
        const std::lock_guard lock(d_mutex);
        d_statistics = d_detector->statistics();
    }

    detection_rules d_rules;
    sample_format d_format;
    int64_t d_largest_batch;
    std::optional<detector> d_detector;
    detections d_found; ///< what is left to send
    int64_t d_next_sample = 0;
    bool d_ended = false;
    std::atomic<bool> d_finishing = false;

    mutable std::mutex d_mutex;
    detector_statistics d_statistics;
};

} // namespace

pulse_detector::sptr pulse_detector::make(const options& settings)
{
    const detection_rules rules = make_rules(validated(settings), settings, settings);
    return gnuradio::make_block_sptr<pulse_detector_impl>(
        rules, settings.format.value_or(sample_format::cf32),
        choose_device(settings.device));
}

bool finish_detector(const std::string& alias)
{
    const auto detector = std::dynamic_pointer_cast<pulse_detector>(
        global_block_registry.block_lookup(pmt::intern(alias)));
    if (detector)
        detector->finish();
    return detector != nullptr;
}

} // namespace gr::gpudsp
