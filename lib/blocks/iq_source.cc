// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/block_runtime.h"
#include "blocks/rx_tags.h"
#include "compute/prefetcher.h"
#include "io/iq_recording.h"
#include "iq/converter.h"
#include <atomic>
#include <gnuradio/gpudsp/iq_source.h>

namespace gr::gpudsp {
namespace {

class iq_source_impl final : public iq_source
{
public:
    iq_source_impl(std::shared_ptr<iq_recording> recording,
                   sample_format format,
                   gpudsp::device& owner)
        : iq_source("iq_source",
                    { owner, {}, { sample_output(owner, sample_bytes(format)) } }),
          d_recording(std::move(recording)),
          d_format(format)
    {
        warn();
    }

    sample_format format() const override { return d_format; }
    int64_t length() const override { return d_recording->length().value_or(-1); }
    bool is_live() const override
    {
        return d_recording->layout().kind == recording_layout::container::pipe;
    }
    std::optional<double> sample_rate() const override { return first_event().rate; }
    std::optional<double> center() const override { return first_event().center; }
    std::optional<utc_time> start_time() const override { return first_event().time; }
    int64_t trailing_bytes() const override { return d_recording->trailing_bytes(); }

    std::vector<std::string> warnings() const override
    {
        std::vector<std::string> all = d_recording->layout().warnings;
        if (trailing_bytes() > 0)
            all.push_back(partial_sample_warning(trailing_bytes()));
        return all;
    }

    void finish() override { d_finishing = true; }
    std::shared_ptr<const iq_recording> recording() const override { return d_recording; }

private:
    const stream_event& first_event() const { return d_recording->events().front(); }

    void warn()
    {
        for (const auto all = warnings(); d_warned < all.size(); ++d_warned)
            d_logger->warn("{:s}", all[d_warned]);
    }

    void begin_stream() override
    {
        d_position = d_pass_start = 0;
        d_next_event = 0;
        d_ended = false;
        d_recording->rewind();
        gpudsp::device& owner = runtime().queue().owner();
        const int64_t item_bytes = d_recording->item_bytes();
        if ((!owner.is_host() || d_recording->needs_conversion()) &&
            d_recording->length())
            d_prefetcher.emplace(
                runtime().queue(), d_recording->stream_length() * item_bytes,
                [this, item_bytes](char* to, int64_t position, int64_t bytes) {
                    d_recording->read_at(position / item_bytes, to, bytes / item_bytes);
                });
    }

    progress step() override
    {
        stream& queue = runtime().queue();
        output_port& out = runtime().output(0);
        const int64_t room = out.room();
        const bool converts = d_format != d_recording->format();
        char* to = converts ? d_unconverted.reserve(room * d_recording->item_bytes())
                            : out.claim<char>(room);
        d_ended |= d_finishing.exchange(false);
        const auto count = d_ended                 ? std::nullopt
                           : d_recording->length() ? read_stored(to, room)
                                                   : read_next(to, room);
        if (!count) {
            d_prefetcher.reset();
            d_ended = true;
            warn();
            return progress::finished;
        }
        if (converts)
            convert_samples(queue, d_recording->format(), to, *count,
                            out.claim<cfloat>(*count));
        out.produce(*count, tags_of_next(*count));
        d_position += *count;
        if (*count == 0)
            runtime().ask_for_another_call();
        return progress::made;
    }

    std::optional<int64_t> read_stored(char* to, int64_t room)
    {
        const int64_t count = std::min(room, d_recording->stream_length() - d_position);
        const int64_t item_bytes = d_recording->item_bytes();
        if (d_position == d_recording->stream_length())
            return std::nullopt;
        if (d_prefetcher)
            return d_prefetcher->upload(to, count * item_bytes) / item_bytes;
        d_recording->read_at(d_position, to, count);
        return count;
    }

    std::optional<int64_t> read_next(char* to, int64_t room)
    {
        stream& queue = runtime().queue();
        if (queue.owner().is_host())
            return d_recording->read_next(to, room);
        constexpr int64_t most_samples = 1 << 19;
        queue.synchronize();
        char* pinned = d_pinned.reserve(most_samples * d_recording->item_bytes());
        const auto count = d_recording->read_next(pinned, std::min(room, most_samples));
        queue.upload(to, pinned, count.value_or(0) * d_recording->item_bytes());
        return count;
    }

    /// When the recording repeats, its time runs on, and its breaks come again.
    std::vector<gr::tag_t> tags_of_next(int64_t count)
    {
        const auto& events = d_recording->events();
        std::vector<gr::tag_t> tags;
        for (;; ++d_next_event) {
            if (d_next_event == events.size()) {
                if (events.size() == 1 || !d_recording->chosen().repeat)
                    return tags;
                d_next_event = 0;
                d_pass_start += length();
            }
            stream_event event = events[d_next_event];
            const int64_t offset = d_pass_start + event.sample - d_position;
            if (offset >= count)
                return tags;
            if (d_pass_start > 0 && std::exchange(event.time, std::nullopt) &&
                d_next_event > 0)
                event.lost = event.lost.value_or(0);
            rx_tags::write(event, offset, tags);
        }
    }

    std::shared_ptr<iq_recording> d_recording;
    sample_format d_format;
    std::optional<prefetcher> d_prefetcher;
    buffer<char> d_pinned{ runtime().queue(), memory_kind::pinned };
    buffer<char> d_unconverted{ runtime().queue() };
    int64_t d_position = 0;
    int64_t d_pass_start = 0;
    std::size_t d_next_event = 0;
    std::size_t d_warned = 0;
    bool d_ended = false;
    std::atomic<bool> d_finishing = false;
};

} // namespace

iq_source::sptr iq_source::make(const std::string& path, const options& settings)
{
    const auto recording = std::make_shared<iq_recording>(
        path, iq_recording::settings{ validated(settings), settings, settings, settings,
                                      settings });
    return gnuradio::make_block_sptr<iq_source_impl>(
        recording, settings.convert ? sample_format::cf32 : recording->format(),
        choose_device(settings.device));
}

} // namespace gr::gpudsp
