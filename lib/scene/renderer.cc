// SPDX-License-Identifier: GPL-3.0-or-later
#include "scene/renderer.h"

#include "compute/backend.h"

#include <algorithm>

namespace gr::gpudsp {

scene_renderer::scene_renderer(stream& queue, const scene_options& scene)
    : d_stream(queue), d_scene(scene), d_length(scene_length(scene)), d_schedule(scene)
{
}

void scene_renderer::render(int64_t count, cfloat* out, std::vector<pdw>& truths)
{
    d_pulses.erase(
        d_pulses.begin(),
        std::find_if(d_pulses.begin(), d_pulses.end(), [&](const scene_pulse& pulse) {
            return pulse.first + longest_scene_pulse > d_position;
        }));
    d_schedule.advance_to(d_position + count, d_pulses, truths);
    const auto pulses = static_cast<int64_t>(d_pulses.size());
    if (pulses > 0) {
        wait_for(d_uploaded);
        std::copy_n(d_pulses.data(), pulses, d_on_host.reserve(pulses));
        d_stream.upload(d_on_device.reserve(pulses), d_on_host.data(),
                        pulses * sizeof(scene_pulse));
        d_uploaded = d_stream.record();
    }
    const render_job job{ d_position,
                          count,
                          random_bits(d_scene.seed, 1),
                          noise_rms(d_scene),
                          d_on_device.data(),
                          pulses,
                          out };
    with_loops<scene_loops>(d_stream, [&](auto loops) { loops.render(d_stream, job); });
    d_position += count;
}

} // namespace gr::gpudsp
