// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/memory.h"
#include "scene/schedule.h"

namespace gr::gpudsp {

struct render_job {
    int64_t first; ///< the scene's sample that out[0] is
    int64_t count;
    uint64_t noise_stream;
    float noise_rms;
    const scene_pulse* pulses; ///< all that touch those samples, in order
    int64_t pulse_count;
    cfloat* out;
};

template <class Backend>
struct scene_loops {
    static void render(stream& queue, const render_job& job);
};

/// Makes a scene's samples in order. They do not depend on how the scene is cut.
class scene_renderer
{
public:
    scene_renderer(stream& queue, const scene_options& scene);

    int64_t position() const { return d_position; }
    int64_t samples_left() const { return d_length - d_position; }

    /// Queues the next `count` samples, and adds the PDWs of the pulses that begin there.
    void render(int64_t count, cfloat* out, std::vector<pdw>& truths);

private:
    stream& d_stream;
    scene_options d_scene;
    int64_t d_length;
    pulse_schedule d_schedule;
    int64_t d_position = 0;
    std::vector<scene_pulse> d_pulses;
    event_ptr d_uploaded;
    buffer<scene_pulse> d_on_host{ d_stream, memory_kind::pinned };
    buffer<scene_pulse> d_on_device{ d_stream };
};

} // namespace gr::gpudsp
