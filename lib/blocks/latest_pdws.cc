// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/block_runtime.h"

#include <gnuradio/gpudsp/latest_pdws.h>
#include <gnuradio/gpudsp/parameters.h>

#include <climits>
#include <deque>
#include <mutex>

namespace gr::gpudsp {
namespace {

class latest_pdws_impl final : public latest_pdws
{
public:
    explicit latest_pdws_impl(int64_t history)
        : latest_pdws("latest_pdws", { cpu_device(), { sizeof(pdw) }, {} }),
          d_history(history)
    {
    }

    int64_t count() const override { return d_count; }

    // Newest first and a little at a time, so that the stream never waits for a long
    // copy.
    std::vector<pdw> pdws() const override
    {
        constexpr int64_t piece = 1024;
        int64_t end = d_count;
        std::vector<pdw> copy(std::min(end, d_history));
        auto filled_from = copy.end();
        while (filled_from != copy.begin()) {
            const std::lock_guard lock(d_mutex);
            const int64_t held = static_cast<int64_t>(d_words.size()) - (d_count - end);
            const int64_t size =
                std::min<int64_t>({ piece, held, filled_from - copy.begin() });
            if (size <= 0)
                break;
            filled_from = std::copy_backward(d_words.begin() + (held - size),
                                             d_words.begin() + held, filled_from);
            end -= size;
        }
        copy.erase(copy.begin(), filled_from);
        return copy;
    }

private:
    progress step() override
    {
        input_port& in = runtime().input(0);
        const auto [data, count, last] = in.peek(INT_MAX);
        const pdw* end = static_cast<const pdw*>(data) + count;
        const std::lock_guard lock(d_mutex);
        d_words.insert(d_words.end(), end - std::min(count, d_history), end);
        if (static_cast<int64_t>(d_words.size()) > d_history)
            d_words.erase(d_words.begin(), d_words.end() - d_history);
        d_count += count;
        in.consume(count);
        return count > 0 ? progress::made : progress::waiting;
    }

    int64_t d_history;
    mutable std::mutex d_mutex;
    std::deque<pdw> d_words;
    std::atomic<int64_t> d_count = 0;
};

} // namespace

latest_pdws::sptr latest_pdws::make(int64_t history)
{
    detail::check_range("history", history, 1, 1e15);
    return gnuradio::make_block_sptr<latest_pdws_impl>(history);
}

} // namespace gr::gpudsp
