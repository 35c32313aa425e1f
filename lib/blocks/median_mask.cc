// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/frame_tags.h"
#include "blocks/mask_control.h"
#include "blocks/stage_pump.h"

#include <gnuradio/gpudsp/median_mask.h>

namespace gr::gpudsp {
namespace {

block_layout layout_for(device& owner, int bins)
{
    const output_layout part = frame_output(owner, bins * sizeof(cfloat));
    const output_layout median{ bins * sizeof(float), part.ring_items };
    return { owner, { part.item_bytes }, { part, part, part, median, median } };
}

class mask_worker final : public stage_block<block, mask_stage>
{
public:
    mask_worker(gpudsp::device& owner,
                const frame_fft& frames,
                const mask_options& settings,
                std::shared_ptr<mask_control> control)
        : stage_block("median_mask", layout_for(owner, frames.bins()), frames, settings),
          d_frames(frames),
          d_control(std::move(control))
    {
    }

private:
    progress step() override
    {
        d_stage.set_rule(d_control->rule());
        return stage_block::step();
    }

    void inspect(const std::vector<gr::tag_t>& tags) override
    {
        frame_tags::check(tags, name(), d_frames);
        if (const auto frame = frame_tags::closing_frame(tags))
            d_stage.set_closing_frame(*frame);
    }

    frame_fft d_frames;
    std::shared_ptr<mask_control> d_control;
};

} // namespace

median_mask::sptr median_mask::make(const options& settings)
{
    const frame_fft frames = fft_of(settings, settings);
    const auto control = std::make_shared<mask_control>(settings);
    const auto worker = gnuradio::make_block_sptr<mask_worker>(
        choose_device(settings.device), frames, settings, control);
    return gnuradio::make_block_sptr<median_mask>("median_mask", worker, control);
}

} // namespace gr::gpudsp
