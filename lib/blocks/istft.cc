// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/frame_tags.h"
#include "blocks/stage_pump.h"
#include "spectral/inverse.h"

#include <gnuradio/gpudsp/istft.h>

namespace gr::gpudsp {
namespace {

class istft_impl final : public stage_block<istft, inverse_stage>
{
public:
    istft_impl(gpudsp::device& owner, const framing& frames)
        : stage_block("istft",
                      { owner,
                        { frames.spectrum_bytes() },
                        { sample_output(owner, frames.sample_bytes()) } },
                      frames),
          d_framing(frames)
    {
    }

private:
    void begin_stream() override
    {
        stage_block::begin_stream();
        d_stage.set_length(std::nullopt);
        d_end.reset();
    }

    void inspect(const std::vector<gr::tag_t>& tags) override
    {
        frame_tags::check(tags, name(), d_framing.fft(), &d_framing);
    }

    void retag(std::vector<gr::tag_t>& tags) override
    {
        if (const auto end = frame_tags::to_samples(tags, d_framing.hop))
            d_end = end;
        if (!d_end)
            return;
        if (d_pump.taken() > d_end->frames)
            throw parameter_error(
                "istft got frames after the one tagged stft_end; remove that tag from "
                "frames that are repeated or joined");
        d_stage.set_length(d_end->length);
        d_pump.cut_at(d_end->length);
    }

    framing d_framing;
    std::optional<frame_tags::stream_end> d_end;
};

} // namespace

istft::sptr istft::make(const options& settings)
{
    const framing frames(settings, settings, settings);
    return gnuradio::make_block_sptr<istft_impl>(choose_device(settings.device), frames);
}

} // namespace gr::gpudsp
