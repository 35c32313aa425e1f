// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Walks a flowgraph that has been started.

#include <algorithm>
#include <gnuradio/block.h>
#include <gnuradio/block_detail.h>
#include <gnuradio/buffer.h>
#include <gnuradio/buffer_reader.h>
#include <set>

namespace gr::gpudsp {

using reader_list = std::vector<gr::buffer_reader*>;

inline reader_list inputs_of(gr::block& block)
{
    reader_list readers;
    for (int port = 0; port < block.detail()->ninputs(); ++port)
        readers.push_back(block.detail()->input(port).get());
    return readers;
}

inline reader_list readers_of(gr::block& block)
{
    reader_list readers;
    for (int port = 0; port < block.detail()->noutputs(); ++port) {
        const auto output = block.detail()->output(port);
        for (std::size_t index = 0; index < output->nreaders(); ++index)
            readers.push_back(output->reader(index));
    }
    return readers;
}

/// Whether the writer has no room for its smallest call.
inline bool is_full(gr::buffer_reader* reader)
{
    const gr::block_sptr writer = reader->buffer()->link();
    const gr::thread::scoped_lock lock(*reader->mutex());
    const int room = reader->max_possible_items_available() - reader->items_available();
    return room < std::max(writer->output_multiple(), writer->min_noutput_items());
}

/// Whether the reader has too little for its smallest call, and more is to come.
inline bool is_empty(gr::buffer_reader* reader)
{
    const gr::block_sptr block = reader->link();
    const double least =
        block->history() - 1 + block->output_multiple() / block->relative_rate();
    const gr::thread::scoped_lock lock(*reader->mutex());
    return reader->items_available() < least && !reader->done();
}

/// The blocks that `start` reaches through buffers that `passes` accepts.
template <class Test>
std::set<gr::block*> reached(gr::block& start, bool downstream, Test passes)
{
    std::set<gr::block*> found;
    for (std::vector<gr::block*> open{ &start }; !open.empty();) {
        gr::block& block = *open.back();
        open.pop_back();
        for (auto* reader : downstream ? readers_of(block) : inputs_of(block)) {
            gr::block* next =
                (downstream ? reader->link() : reader->buffer()->link()).get();
            if (passes(reader) && found.insert(next).second)
                open.push_back(next);
        }
    }
    return found;
}

inline std::set<gr::block*> upstream_of(gr::block& start)
{
    return reached(start, false, [](gr::buffer_reader*) { return true; });
}

} // namespace gr::gpudsp
