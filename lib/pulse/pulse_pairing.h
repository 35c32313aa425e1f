// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/history.h"
#include "iq/sample_math.h"
#include "pulse/analyser.h"

namespace gr::gpudsp {

/// Feeds an analyser from the detector's two streams, which arrive cut anywhere: records
/// wait here for their samples, and a pulse longer than the ring gathers here.
class pulse_pairing
{
public:
    pulse_pairing(stream& queue, analyser& measurer, int64_t first_offset);

    /// False while records are waiting only for room in the output.
    bool wants_input() const { return d_starved; }

    bool has_records() const { return d_records.begin() < d_records.end(); }

    /// Samples held for records that are waiting, or are yet to come.
    int64_t held_samples() const { return d_samples.end() - d_samples.begin(); }

    void add_records(const pulse_record* records, int64_t count);

    /// Takes all the samples, and queues up to `room` PDWs. Returns how many.
    int64_t
    advance(const void* samples, int64_t count, int64_t room, pdw* words, float* spectra);

    /// Lets go of all but the latest `count` samples.
    void forget_samples(int64_t count);

private:
    analyser& d_analyser;
    history d_samples;
    history d_records;
    bool d_starved = true;
};

} // namespace gr::gpudsp
