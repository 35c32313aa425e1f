// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "pulse/analyser_job.h"

namespace gr::gpudsp {

constexpr float pi = 3.14159265358979F;

GPUDSP_STEP float to_db(float power) { return 10 * log10f(power); }

/// A pulse's own samples.
struct pulse_span {
    int64_t first;
    int width;
    cfloat dc;

    GPUDSP_HD explicit pulse_span(const pulse_record& record)
        : first(record.offset + record.lead),
          width(record.width),
          dc{ record.dc_i, record.dc_q }
    {
    }

    /// A sample as it is measured: without the DC offset, and zero if it is not finite.
    GPUDSP_HD cfloat clean(cfloat sample) const
    {
        return is_finite_power(power_of(sample)) ? sample - dc : cfloat{};
    }
};

/// The variance that noise gives a pulse's magnitude; 0 where the floor is unknown.
GPUDSP_STEP float magnitude_noise(const pulse_record& record)
{
    return greater(0.0F, record.noise_power / 2);
}

} // namespace gr::gpudsp
