// SPDX-License-Identifier: GPL-3.0-or-later
#include "spectral/continuation.h"

#include "compute/backend.h"
#include "spectral/forward.h"

namespace gr::gpudsp {

continuation::continuation(stream& queue, const frame_fft& fft, side where)
    : d_stream(queue), d_fft(fft), d_side(where)
{
}

void continuation::make(const channel_view& samples, int64_t channels)
{
    if (d_made || samples.end < reach())
        return;
    const bool at_end = d_side == side::end;
    const int parts = d_fft.floats() / d_fft.size;
    const int64_t room = round_up(2 * channels, d_stream.owner().frame_batch(d_fft));
    d_hann = window_design::of({}, d_fft.size, d_fft.size, d_fft.size, parts);

    window_job pairs{};
    pairs.samples = samples;
    pairs.window = d_hann->analysis.on(d_stream);
    pairs.frames = d_frames.reserve(room * d_fft.floats());
    pairs.first_start = at_end ? samples.end - reach() : 0;
    pairs.hop = shift();
    pairs.per_channel = 2;
    pairs.count = static_cast<int>(2 * channels);
    pairs.floats = d_fft.floats();
    pairs.parts = parts;
    with_loops<forward_loops>(d_stream,
                              [&](auto loops) { loops.window(d_stream, pairs); });

    cfloat* measured = d_measured.reserve(room * d_fft.bins());
    cfloat* predicted = d_predicted.reserve(room * d_fft.bins());
    const int first = at_end ? d_fft.size - shift() : shift() - d_fft.size / 2;
    const int count = d_fft.floats() / 2;
    with_loops<continuation_loops>(d_stream, [&](auto loops) {
        d_stream.transform(d_fft, pairs.frames, measured, pairs.count);
        loops.predict(d_stream,
                      { measured, predicted, channels, d_fft.bins(), at_end ? 1 : 0 });
        d_stream.transform({ d_fft.size, d_fft.real, true }, predicted, pairs.frames,
                           channels);
        loops.unwindow(d_stream,
                       { pairs.frames, pairs.window, d_samples.reserve(channels * count),
                         channels, d_fft.floats(), first * parts, count,
                         1.0F / static_cast<float>(d_fft.size) });
    });
    d_made = true;
}

} // namespace gr::gpudsp
