// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpudsp/ring_block.h>

/// Holds each complex sample's magnitude to `most`.
class limiter : public gr::gpudsp::ring_block
{
public:
    limiter(float most, const std::string& device);

private:
    std::int64_t work(const batch& items) override;

    float d_most;
};
