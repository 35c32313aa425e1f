// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/frame_tags.h"
#include "blocks/stage_pump.h"
#include "spectral/forward.h"

#include <gnuradio/gpudsp/stft.h>

#include <utility>

namespace gr::gpudsp {
namespace {

class stft_impl final : public stage_block<stft, forward_stage>
{
public:
    stft_impl(gpudsp::device& owner, const framing& frames, const level_options& level)
        : stage_block("stft",
                      { owner,
                        { frames.sample_bytes() },
                        { frame_output(owner, frames.frame_bytes(level.output)) } },
                      frames,
                      level),
          d_hop(frames.hop),
          d_settings(frame_tags::settings(frames, level.output))
    {
    }

private:
    // Again after unlock(), since the blocks that follow may be new.
    void meet_neighbours() override
    {
        stage_block::meet_neighbours();
        d_settings.offset = d_pump.made();
        d_announced = false;
    }

    void retag(std::vector<gr::tag_t>& tags) override
    {
        frame_tags::to_frames(tags, d_hop);
        if (!std::exchange(d_announced, true))
            tags.insert(tags.begin(), d_settings);
        if (d_stage.finished())
            tags.push_back(frame_tags::end(d_pump.made(), d_hop, d_pump.taken()));
    }

    int64_t d_hop;
    gr::tag_t d_settings;
    bool d_announced = false;
};

} // namespace

stft::sptr stft::make(const options& settings)
{
    const framing frames(settings, settings, settings, settings);
    return gnuradio::make_block_sptr<stft_impl>(choose_device(settings.device), frames,
                                                settings);
}

} // namespace gr::gpudsp
