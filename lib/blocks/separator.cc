// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/mask_control.h"
#include "blocks/stage_pump.h"
#include "spectral/separation.h"

#include <gnuradio/gpudsp/separator.h>

namespace gr::gpudsp {
namespace {

class separation_worker final : public stage_block<block, separation_stage>
{
public:
    separation_worker(gpudsp::device& owner,
                      const framing& frames,
                      const mask_options& settings,
                      std::shared_ptr<mask_control> control)
        : stage_block("separator",
                      { owner,
                        { frames.sample_bytes() },
                        std::vector(mask_output::parts,
                                    sample_output(owner, frames.sample_bytes())) },
                      frames,
                      settings),
          d_control(std::move(control))
    {
    }

private:
    progress step() override
    {
        d_stage.mask().set_rule(d_control->rule());
        return stage_block::step();
    }

    std::shared_ptr<mask_control> d_control;
};

} // namespace

separator::sptr separator::make(const options& settings)
{
    const framing frames(settings, settings, settings, settings);
    const auto control = std::make_shared<mask_control>(settings);
    const auto worker = gnuradio::make_block_sptr<separation_worker>(
        choose_device(settings.device), frames, settings, control);
    return gnuradio::make_block_sptr<separator>("separator", worker, control);
}

} // namespace gr::gpudsp
