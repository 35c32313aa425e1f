// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/memory.h"
#include "iq/sample_math.h"

namespace gr::gpudsp {

/// The part of a stream that an engine still needs once its caller's memory is gone.
/// Each sample is copied a bounded number of times, however small the calls are.
class sample_history
{
public:
    /// `usual_samples` of room are set aside at once.
    sample_history(stream& queue,
                   sample_format format,
                   int64_t first_index,
                   int64_t usual_samples);

    /// What is kept, followed by `count` new samples.
    sample_view extended_by(const void* samples, int64_t count) const;

    /// Keeps `view` from `first` on. `view` itself stays readable until the next call.
    void keep(const sample_view& view, int64_t first);

    int64_t begin() const { return d_begin; }
    int64_t end() const { return d_end; }

private:
    stream& d_stream;
    sample_format d_format;
    int64_t d_item_bytes;
    buffer<char> d_stores[2];
    int d_current = 0;
    int64_t d_stored_from; ///< the index at the start of the current store
    int64_t d_begin;
    int64_t d_end;
};

} // namespace gr::gpudsp
