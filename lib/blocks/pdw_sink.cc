// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/block_runtime.h"
#include "io/pdw_writer.h"

#include <gnuradio/gpudsp/pdw_sink.h>

#include <atomic>
#include <climits>

namespace gr::gpudsp {
namespace {

class pdw_sink_impl final : public pdw_sink
{
public:
    explicit pdw_sink_impl(const std::string& path)
        : pdw_sink("pdw_sink", { cpu_device(), { sizeof(pdw) }, {} }), d_writer(path)
    {
    }

    int64_t count() const override { return d_count; }

private:
    void begin_stream() override { d_writer.begin(); }

    progress step() override
    {
        write(4096);
        return progress::made;
    }

    /// A flowgraph that is stopped gives its sinks no last call.
    void suspend() override { write(INT_MAX); }

    void write(int64_t most)
    {
        input_port& in = runtime().input(0);
        const auto words = in.peek(most);
        d_writer.write(static_cast<const pdw*>(words.data), words.count);
        in.consume(words.count);
        d_count += words.count;
    }

    pdw_writer d_writer;
    std::atomic<int64_t> d_count = 0;
};

} // namespace

pdw_sink::sptr pdw_sink::make(const std::string& path)
{
    return gnuradio::make_block_sptr<pdw_sink_impl>(path);
}

} // namespace gr::gpudsp
