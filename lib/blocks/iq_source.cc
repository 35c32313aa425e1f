// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/block_runtime.h"
#include "compute/prefetcher.h"
#include "io/raw_recording.h"

#include <gnuradio/gpudsp/iq_source.h>

#include <atomic>

namespace gr::gpudsp {
namespace {

class iq_source_impl final : public iq_source
{
public:
    iq_source_impl(std::unique_ptr<raw_recording> recording, gpudsp::device& owner)
        : iq_source("iq_source",
                    { owner, {}, { sample_output(owner, recording->item_bytes()) } }),
          d_recording(std::move(recording))
    {
        if (trailing_bytes() > 0)
            d_logger->warn("the file ends with {:d} bytes of an incomplete sample, which "
                           "are left out",
                           trailing_bytes());
    }

    sample_format format() const override { return d_recording->format(); }
    int64_t length() const override { return d_recording->samples(); }
    int64_t trailing_bytes() const override { return d_recording->trailing_bytes(); }
    void finish() override { d_finishing = true; }

private:
    void begin_stream() override
    {
        d_position = 0;
        gpudsp::device& owner = runtime().queue().owner();
        if (!owner.is_host())
            d_prefetcher.emplace(owner, d_recording->stream_bytes(),
                                 [this](char* to, int64_t position, int64_t bytes) {
                                     d_recording->read(to, position, bytes);
                                 });
    }

    progress step() override
    {
        const int64_t left = d_recording->stream_bytes() - d_position;
        if (d_finishing.exchange(false) || left == 0) {
            d_prefetcher.reset();
            d_position = d_recording->stream_bytes();
            return progress::finished;
        }
        output_port& out = runtime().output(0);
        const int64_t item_bytes = d_recording->item_bytes();
        int64_t bytes = std::min(left, out.room() * item_bytes);
        char* to = out.claim<char>(bytes / item_bytes);
        if (d_prefetcher)
            bytes = d_prefetcher->upload(runtime().queue(), to, bytes);
        else
            d_recording->read(to, d_position, bytes);
        d_position += bytes;
        out.produce(bytes / item_bytes);
        return progress::made;
    }

    std::unique_ptr<raw_recording> d_recording;
    std::optional<prefetcher> d_prefetcher;
    int64_t d_position = 0;
    std::atomic<bool> d_finishing = false;
};

} // namespace

iq_source::sptr iq_source::make(const std::string& path, const options& settings)
{
    auto recording =
        std::make_unique<raw_recording>(path, validated(settings).format, settings);
    return gnuradio::make_block_sptr<iq_source_impl>(std::move(recording),
                                                     choose_device(settings.device));
}

} // namespace gr::gpudsp
