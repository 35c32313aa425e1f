// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/item_view.h"
#include "compute/memory.h"

namespace gr::gpudsp {

struct cdouble {
    double re;
    double im;
};

/// A signal's steady tones, carried on past one of its ends by linear prediction. Cut off
/// there, they would make a transient.
class continuation
{
public:
    enum class side { start, end };

    /// The most samples at that end that make() reads, and the predictor's order. Less of
    /// either leaves clicks where carriers are close together.
    static constexpr int reach = 2048;
    static constexpr int most_order = 128;

    /// For `count` samples of `parts` floats.
    continuation(stream& queue, int count, int parts, side where);

    void make(const channel_view& samples, int64_t channels);
    void forget() { d_made = false; }

    /// Each channel's samples in turn, or null before make().
    const float* samples() const { return d_made ? d_samples.data() : nullptr; }

private:
    stream& d_stream;
    int d_count;
    int d_parts;
    side d_side;
    bool d_made = false;
    buffer<cdouble> d_scratch{ d_stream };
    buffer<float> d_samples{ d_stream };
};

struct prediction_job {
    channel_view samples;
    cdouble* scratch;
    float* predicted;
    int known; ///< samples that are read
    int order;
    int count;
    int parts;
    bool backwards;

    /// The samples and their prediction, two errors for each sample, and two predictors.
    GPUDSP_HD int scratch_items() const { return 3 * known + count + 2 * (order + 1); }
};

template <class Backend>
struct continuation_loops {
    static void predict(stream& queue, const prediction_job& job, int64_t channels);
};

} // namespace gr::gpudsp
