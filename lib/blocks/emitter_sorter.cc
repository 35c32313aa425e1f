// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/block_runtime.h"
#include "blocks/neighbours.h"
#include "emitters/sorter.h"
#include "io/iq_recording.h"
#include <climits>
#include <gnuradio/gpudsp/emitter_sorter.h>
#include <gnuradio/gpudsp/iq_source.h>
#include <thread>

namespace gr::gpudsp {
namespace {

constexpr double usual_wait_seconds = 2;
constexpr std::chrono::seconds longest_wait_for_reader(5);

/// Such a stream ends by itself, and its labels must not depend on the computer's speed.
bool comes_from_recording(gr::block& sorter)
{
    bool has_end = false;
    for (gr::block* earlier : upstream_of(sorter)) {
        if (earlier->name() == "throttle")
            return false;
        if (const auto* source = dynamic_cast<const iq_source*>(earlier))
            has_end = !source->is_live() &&
                      (source->length() < 0 ||
                       source->recording()->stream_length() == source->length());
    }
    return has_end;
}

class emitter_sorter_impl final : public emitter_sorter
{
public:
    explicit emitter_sorter_impl(const options& settings)
        : emitter_sorter("emitter_sorter",
                         { cpu_device(),
                           { sizeof(pdw) },
                           { pulse_output(cpu_device(), sizeof(pdw)) } }),
          d_settings(settings)
    {
    }

    std::vector<emitter_summary> emitters() const override
    {
        const std::lock_guard lock(d_mutex);
        return d_engine ? d_engine->summaries() : std::vector<emitter_summary>();
    }

private:
    using clock = std::chrono::steady_clock;

    struct arrival {
        int64_t end; ///< of its PDWs, in the stream
        clock::time_point time;
    };

    void begin_stream() override
    {
        const std::lock_guard lock(d_mutex);
        d_engine.emplace(d_settings, [this](const pdw* words, int64_t count) {
            d_ready.insert(d_ready.end(), words, words + count);
        });
        d_ready.clear();
        d_sent = 0;
        d_arrivals.clear();
    }

    void meet_neighbours() override
    {
        d_wait = std::chrono::duration<double>(d_settings.max_wait.value_or(
            comes_from_recording(*this) ? INFINITY : usual_wait_seconds));
    }

    progress step() override
    {
        if (!d_ready.empty()) {
            send();
            return progress::made;
        }
        const auto input = take(d_settings.sort_window);
        if (input.count > 0)
            return progress::made;
        if (d_engine->held() > 0 && (input.last || is_overdue())) {
            flush();
            return progress::made;
        }
        return input.last ? progress::finished : progress::waiting;
    }

    /// On stop() the readers end at the same moment, so those that drain their input as
    /// they stop are made to do it again.
    void suspend() override
    {
        if (runtime().any_output_closed())
            return;
        take(INT_MAX);
        flush();
        while (!d_ready.empty() && send() > 0)
            for (gr::buffer_reader* reader : readers_of(*this))
                if (auto* ours = dynamic_cast<block*>(reader->link().get()))
                    stop_again(*ours);
    }

    static void stop_again(block& reader)
    {
        const auto give_up = clock::now() + longest_wait_for_reader;
        while (reader.is_running() && clock::now() < give_up)
            std::this_thread::sleep_for(std::chrono::microseconds(200));
        if (!reader.is_running())
            reader.stop();
    }

    input_port::span take(int64_t most)
    {
        input_port& in = runtime().input(0);
        const auto input = in.peek(most);
        if (input.count == 0)
            return input;
        {
            const std::lock_guard lock(d_mutex);
            d_engine->add(static_cast<const pdw*>(input.data), input.count);
        }
        in.consume(input.count);
        d_taken += input.count;
        d_arrivals.push_back({ d_taken, clock::now() });
        while (!d_arrivals.empty() &&
               d_arrivals.front().end <= d_taken - d_engine->held())
            d_arrivals.pop_front();
        return input;
    }

    bool is_overdue() const { return clock::now() - d_arrivals.front().time >= d_wait; }

    void flush()
    {
        const std::lock_guard lock(d_mutex);
        d_engine->flush();
    }

    int64_t send()
    {
        const int64_t left = static_cast<int64_t>(d_ready.size()) - d_sent;
        const int64_t count =
            runtime().output(0).copy_from(d_ready.data() + d_sent, left);
        d_sent += count;
        if (count == left) {
            d_ready.clear();
            d_sent = 0;
        }
        return count;
    }

    options d_settings;
    std::chrono::duration<double> d_wait{};
    mutable std::mutex d_mutex;
    std::optional<emitters::sorter> d_engine;
    std::vector<pdw> d_ready;
    int64_t d_sent = 0; ///< of d_ready
    int64_t d_taken = 0;
    std::deque<arrival> d_arrivals;
};

} // namespace

emitter_sorter::sptr emitter_sorter::make(const options& settings)
{
    return gnuradio::make_block_sptr<emitter_sorter_impl>(validated(settings));
}

} // namespace gr::gpudsp
