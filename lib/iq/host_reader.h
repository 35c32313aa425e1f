// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "iq/sample_math.h"

#include <cstring>

namespace gr::gpudsp {

/// Reads a view as complex floats on the CPU. Samples outside the view read as zero.
/// cuda_reader has the same members.
struct host_reader {
    sample_view view;

    template <class Action>
    static void with(const sample_view& view, Action&& action)
    {
        action(host_reader{ view });
    }

    cfloat at(int64_t index) const;

    /// Starts to fetch a sample that will soon be read.
    void expect(int64_t index) const
    {
        if (view.holds(index))
            __builtin_prefetch(
                view.address(index, static_cast<int64_t>(sample_bytes(view.format))));
    }

    template <int Count>
    void read(int64_t first, cfloat (&out)[Count]) const
    {
        constexpr int least_worth_a_call = 64;
        if (Count >= least_worth_a_call || !view.holds_together(first, Count)) {
            read_together(first, Count, out);
            return;
        }
        with_codec(view.format, [&](auto codec) {
            typename decltype(codec)::part parts[2 * Count];
            std::memcpy(parts, view.address(first, sizeof parts / Count), sizeof parts);
            convert(codec, parts, out);
        });
    }

    /// The samples at `places` from `origin`, which the view holds.
    template <int Count>
    void gather(int64_t origin, const int (&places)[Count], cfloat (&out)[Count]) const
    {
        with_codec(view.format, [&](auto codec) {
            typename decltype(codec)::part parts[2 * Count];
            constexpr int64_t bytes = sizeof parts / Count;
            for (int k = 0; k < Count; ++k)
                std::memcpy(&parts[2 * k], view.address(origin + places[k], bytes),
                            bytes);
            convert(codec, parts, out);
        });
    }

    /// All lanes share the work.
    void read_together(int64_t first, int64_t count, cfloat* out) const;

private:
    template <class Codec, int Count>
    static void
    convert(Codec codec, const typename Codec::part* parts, cfloat (&out)[Count])
    {
        float floats[2 * Count];
#pragma GCC unroll 1 // or it is unrolled before it can be vectorised
        for (int k = 0; k < 2 * Count; ++k)
            floats[k] = codec.to_float(parts[k]);
        std::memcpy(out, floats, sizeof floats);
    }
};

} // namespace gr::gpudsp
