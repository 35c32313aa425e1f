// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "spectral/forward.h"
#include "spectral/inverse.h"
#include "spectral/mask.h"

namespace gr::gpudsp {

/// The three stages in a row: samples in, and as many samples of each part out.
class separation_stage final : public stage
{
public:
    separation_stage(stream& queue, const framing& frames, const mask_options& settings);

    void reset(int64_t channels) override;
    stage_pace pace() const override;
    int64_t output_count(int64_t count, bool last) const override;
    void
    push(const void* items, int64_t count, bool last, const stage_outputs& to) override;
    bool finished() const override { return d_inverse.finished(); }

    mask_stage& mask() { return d_mask; }

private:
    struct counts {
        int64_t frames;
        int64_t masked;
        bool all_framed;
    };

    counts counts_for(int64_t count, bool last) const;

    stream& d_stream;
    framing d_framing;
    inverse_stage d_inverse;
    mask_stage d_mask;
    forward_stage d_forward;
    buffer<cfloat> d_spectra{ d_stream };
    buffer<cfloat> d_parts[mask_output::parts];
    int64_t d_channels = 1;
};

} // namespace gr::gpudsp
