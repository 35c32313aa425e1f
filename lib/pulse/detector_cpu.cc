// SPDX-License-Identifier: GPL-3.0-or-later
#include "iq/on_cpu.h"
#include "pulse/detector_simd.h"
#include "pulse/detector_steps.h"

#include <algorithm>

namespace gr::gpudsp {

template <>
class block_powers<host_reader>
{
public:
    block_powers(const host_reader& reader, int64_t first, cfloat dc, bool finite_only)
    {
        alignas(64) cfloat samples[block_samples];
        reader.read(first, samples);
        d_peak = simd::block_power(samples, dc, finite_only, d_powers);
        if (const int64_t held = reader.view.end - first; held < block_samples)
            std::fill(d_powers + held, d_powers + block_samples, 0.0F);
    }

    float peak() const { return d_peak; }

    lanes<float> cell_means() const
    {
        return per_lane([&](int cell) { return cell_mean(&d_powers[cell * cell_samples]); });
    }

    lanes<uint32_t> at_least(const lanes<float>& levels) const
    {
        lanes<uint32_t> bits;
        simd::cell_bits(d_powers, levels.all, bits.all);
        return bits;
    }

private:
    alignas(64) float d_powers[block_samples];
    float d_peak;
};

template struct detector_loops<on_cpu>;

} // namespace gr::gpudsp
