// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/block_runtime.h"
#include "blocks/rx_tags.h"
#include "scene/renderer.h"

#include <gnuradio/gpudsp/pulse_source.h>

namespace gr::gpudsp {
namespace {

class pulse_source_impl final : public pulse_source
{
public:
    pulse_source_impl(const scene_options& scene, gpudsp::device& owner)
        : pulse_source("pulse_source",
                       { owner,
                         {},
                         { sample_output(owner, sizeof(cfloat)),
                           pulse_output(owner, sizeof(pdw)) } }),
          d_scene(scene)
    {
    }

private:
    void begin_stream() override
    {
        d_renderer.emplace(runtime().queue(), d_scene);
        d_truths.clear();
    }

    progress step() override
    {
        if (d_truths.empty()) {
            if (d_renderer->samples_left() == 0)
                return progress::finished;
            send_samples();
        }
        send_truths();
        return progress::made;
    }

    void send_samples()
    {
        std::vector<gr::tag_t> tags;
        if (d_renderer->position() == 0) {
            stream_event tuning;
            tuning.rate = d_scene.sample_rate;
            tuning.center = d_scene.center;
            rx_tags::write(tuning, 0, tags);
        }
        output_port& out = runtime().output(0);
        const int64_t count = std::min(out.room(), d_renderer->samples_left());
        d_renderer->render(count, out.claim<cfloat>(count), d_truths);
        out.produce(count, tags);
    }

    void send_truths()
    {
        if (!runtime().has_output(1) || !runtime().output(1).is_wanted())
            d_truths.clear();
        if (d_truths.empty())
            return;
        output_port& out = runtime().output(1);
        const auto count =
            std::min<int64_t>(out.room(), static_cast<int64_t>(d_truths.size()));
        runtime().queue().upload(out.claim<pdw>(count), d_truths.data(),
                                 count * sizeof(pdw));
        runtime().queue().synchronize();
        out.produce(count);
        d_truths.erase(d_truths.begin(), d_truths.begin() + count);
    }

    scene_options d_scene;
    std::optional<scene_renderer> d_renderer;
    std::vector<pdw> d_truths; ///< yet to be sent
};

} // namespace

pulse_source::sptr pulse_source::make(const options& settings)
{
    scene_length(validated(settings));
    return gnuradio::make_block_sptr<pulse_source_impl>(settings,
                                                        choose_device(settings.device));
}

} // namespace gr::gpudsp
