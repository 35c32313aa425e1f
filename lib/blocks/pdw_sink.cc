// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/block_runtime.h"
#include "blocks/pdw_origin.h"
#include "io/parallel.h"
#include <atomic>
#include <climits>
#include <gnuradio/gpudsp/parameters.h>
#include <gnuradio/gpudsp/pdw_sink.h>

namespace gr::gpudsp {
namespace {

const pmt::pmt_t message_port = pmt::intern("pdws");

template <class Value>
pmt::pmt_t as_pmt(Value value)
{
    if constexpr (std::is_same_v<Value, utc_time>)
        return value.nanoseconds == utc_time::unknown ? pmt::PMT_NIL
                                                      : pmt::from_long(value.nanoseconds);
    else if constexpr (std::is_enum_v<Value>)
        return pmt::intern(std::string(modulation_name(value)));
    else if constexpr (std::is_integral_v<Value>)
        return pmt::from_long(value);
    else
        return pmt::from_double(value);
}

class pdw_sink_impl final : public pdw_sink
{
public:
    explicit pdw_sink_impl(const std::vector<std::string>& paths)
        : pdw_sink("pdw_sink", { cpu_device(), { sizeof(pdw) }, {} })
    {
        check_distinct(paths);
        for (const std::string& path : paths)
            d_outputs.push_back(make_pdw_output(path));
        for_each_pdw_column(
            [&](const char* name, auto) { d_keys.push_back(pmt::intern(name)); });
        message_port_register_out(message_port);
    }

    int64_t count() const override { return d_count; }

private:
    void begin_stream() override
    {
        const pdw_origin origin = origin_of_pdws(*this);
        for (const auto& output : d_outputs)
            output->check(origin);
        for (const auto& output : d_outputs)
            output->begin(origin);
    }

    void meet_neighbours() override
    {
        d_publishes = !pmt::is_null(message_subscribers(message_port));
    }

    progress step() override
    {
        take(false);
        return progress::made;
    }

    /// A flowgraph that is stopped gives its sinks no last call.
    void suspend() override
    {
        take(true);
        const bool whole = !has_failed_upstream(*this);
        for_each_output(false, [&](pdw_output& output) { output.settle(whole); });
    }

    void salvage() override
    {
        for_each_output(false, [](pdw_output& output) { output.settle(false); });
    }

    void take(bool all)
    {
        input_port& in = runtime().input(0);
        const auto [data, waiting, last] = in.peek(INT_MAX);
        const auto* words = static_cast<const pdw*>(data);
        if (waiting == 0)
            return;
        // Of a backlog, the odd rows are left for the next call, which follows at once.
        const bool is_backlog = waiting >= pdw_output::rows_in_step;
        const int64_t count =
            is_backlog && !all && !last
                ? waiting - (d_count + waiting) % pdw_output::rows_in_step
                : waiting;
        for_each_output(is_backlog, [words, rows = count](pdw_output& output) {
            output.write(words, rows);
        });
        for (int64_t row = 0; d_publishes && row < count; ++row)
            publish(words[row]);
        in.consume(count);
        d_count += count;
    }

    template <class Action>
    void for_each_output(bool at_once, Action action)
    {
        in_parallel(
            d_outputs.size(), [&](std::size_t index) { action(*d_outputs[index]); },
            at_once);
    }

    void publish(const pdw& word)
    {
        pmt::pmt_t message = pmt::make_dict();
        auto key = d_keys.begin();
        for_each_pdw_column([&](const char*, auto member) {
            message = pmt::acons(*key++, as_pmt(word.*member), message);
        });
        message_port_pub(message_port, message);
    }

    std::vector<std::unique_ptr<pdw_output>> d_outputs;
    std::vector<pmt::pmt_t> d_keys;
    bool d_publishes = false;
    std::atomic<int64_t> d_count = 0;
};

} // namespace

pdw_sink::sptr pdw_sink::make(const std::vector<std::string>& paths)
{
    return gnuradio::make_block_sptr<pdw_sink_impl>(paths);
}

pdw_sink::sptr pdw_sink::make(const std::string& path)
{
    return make(std::vector<std::string>(path.empty() ? 0 : 1, path));
}

} // namespace gr::gpudsp
