// SPDX-License-Identifier: GPL-3.0-or-later
// limit_file RECORDING MOST PDWS DEVICE: limits a recording's magnitude, writes its PDWs,
// and prints a profile. The samples stay on the device all the way.

#include "limiter.h"

#include <gnuradio/gpudsp/iq_source.h>
#include <gnuradio/gpudsp/pdw_extractor.h>
#include <gnuradio/gpudsp/profile.h>
#include <gnuradio/top_block.h>

#include <iostream>

namespace gpudsp = gr::gpudsp;

namespace {

void limit_file(const std::string& recording,
                float most,
                const std::string& pdws,
                const std::string& device)
{
    gpudsp::iq_source::options reading;
    reading.convert = true;
    reading.device = device;
    const auto source = gpudsp::iq_source::make(recording, reading);
    const auto own = gnuradio::make_block_sptr<limiter>(most, device);
    gpudsp::pdw_extractor::options search;
    search.sample_rate = source->sample_rate();
    search.output = pdws;
    search.device = device;
    const auto extractor = gpudsp::pdw_extractor::make(search);

    const auto graph = gr::make_top_block("limit_file");
    graph->connect(source, 0, own, 0);
    graph->connect(own, 0, extractor, 0);
    gpudsp::profiler profile;
    graph->run();
    for (const auto& error : { source->error(), own->error(), extractor->error() })
        if (error)
            std::rethrow_exception(error);
    std::cout << profile.finish() << '\n';
}

} // namespace

int main(int count, char** arguments)
{
    try {
        if (count != 5)
            throw std::invalid_argument("give RECORDING MOST PDWS DEVICE");
        limit_file(arguments[1], std::stof(arguments[2]), arguments[3], arguments[4]);
    } catch (const std::exception& error) {
        std::cerr << "limit_file: " << error.what() << '\n';
        return 1;
    }
}
