// SPDX-License-Identifier: GPL-3.0-or-later
#include "iq/on_cuda.cuh"
#include "pulse/detector_steps.h"

namespace gr::gpudsp {

template <class Codec>
class block_powers<cuda_reader<Codec>>
{
public:
    __device__ block_powers(const cuda_reader<Codec>& reader,
                            int64_t block_first,
                            cfloat dc,
                            bool sound_only)
    {
        const int64_t first = block_first + this_lane() * cell_samples;
        cfloat samples[cell_samples];
        reader.read(first, samples);
        GPUDSP_UNROLL
        for (int k = 0; k < cell_samples; ++k)
            d_powers[k] =
                sound_only ? sound_power(samples[k], dc) : power_of(samples[k] - dc);
        if (!sound_only || block_first + block_samples <= reader.view.end)
            return;
        const auto held =
            static_cast<int>(lesser<int64_t>(reader.view.end - first, cell_samples));
        GPUDSP_UNROLL
        for (int k = 0; k < cell_samples; ++k)
            if (k >= held)
                d_powers[k] = 0;
    }

    __device__ float peak() const
    {
        float own = 0;
        GPUDSP_UNROLL
        for (const float power : d_powers)
            own = fmaxf(own, power);
        return greatest_over(all_lanes, [&](int) { return own; });
    }

    __device__ lanes<float> cell_means() const { return { cell_mean(d_powers) }; }

    __device__ lanes<float> sample(int k) const { return { d_powers[k] }; }

    __device__ lanes<uint32_t> at_least(const lanes<float>& levels) const
    {
        uint32_t bits = 0;
        GPUDSP_UNROLL
        for (int k = 0; k < cell_samples; ++k)
            bits |= d_powers[k] >= levels.own ? 1U << k : 0;
        return { bits };
    }

private:
    float d_powers[cell_samples];
};

template struct detector_loops<on_cuda>;

} // namespace gr::gpudsp
