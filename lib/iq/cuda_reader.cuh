// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compute/lanes.h"
#include "iq/sample_math.h"

namespace gr::gpudsp {

/// Reads a view as complex floats on the GPU; see host_reader.
template <class Codec>
struct cuda_reader {
    using part = typename Codec::part;
    struct alignas(2 * sizeof(part)) sample {
        part re;
        part im;
    };

    sample_view view;

    static __device__ cfloat decode(sample stored)
    {
        return { Codec::to_float(stored.re), Codec::to_float(stored.im) };
    }

    /// Through the read-only cache, which also lets loads run ahead of earlier stores.
    static __device__ cfloat load(const sample* from)
    {
        using word = std::conditional_t<
            sizeof(sample) == 2, unsigned short,
            std::conditional_t<sizeof(sample) == 4, unsigned, unsigned long long>>;
        const word bits = __ldg(reinterpret_cast<const word*>(from));
        sample stored;
        memcpy(&stored, &bits, sizeof stored);
        return decode(stored);
    }

    /// For an index that the view holds.
    __device__ cfloat inside(int64_t index) const
    {
        return load(reinterpret_cast<const sample*>(view.address(index, sizeof(sample))));
    }

    __device__ cfloat at(int64_t index) const
    {
        return view.holds(index) ? inside(index) : cfloat{};
    }

    /// Other warps hide the wait.
    __device__ void expect(int64_t) const {}

    template <int Count>
    __device__ void read(int64_t first, cfloat (&out)[Count]) const
    {
        const char* from = view.address(first, sizeof(sample));
        if (view.holds_together(first, Count) &&
            reinterpret_cast<std::uintptr_t>(from) % sizeof(uint4) == 0) {
            constexpr int loads = Count * sizeof(sample) / sizeof(uint4);
            uint4 words[loads];
            GPUDSP_UNROLL
            for (int k = 0; k < loads; ++k)
                words[k] = __ldg(reinterpret_cast<const uint4*>(from) + k);
            sample stored[Count];
            memcpy(stored, words, sizeof stored);
            GPUDSP_UNROLL
            for (int k = 0; k < Count; ++k)
                out[k] = decode(stored[k]);
        } else {
            GPUDSP_UNROLL
            for (int k = 0; k < Count; ++k)
                out[k] = at(first + k);
        }
    }

    template <int Count>
    __device__ void
    gather(int64_t origin, const int (&places)[Count], cfloat (&out)[Count]) const
    {
        const auto* kept =
            reinterpret_cast<const sample*>(view.kept) + (origin - view.begin);
        const auto* fresh =
            reinterpret_cast<const sample*>(view.fresh) + (origin - view.split);
        const auto split = static_cast<int>(
            greater<int64_t>(lesser<int64_t>(view.split - origin, INT32_MAX), INT32_MIN));
        GPUDSP_UNROLL
        for (int k = 0; k < Count; ++k)
            out[k] = load((places[k] < split ? kept : fresh) + places[k]);
    }

    /// For samples that the view holds.
    __device__ void read_together(int64_t first, int64_t count, cfloat* out) const
    {
#pragma unroll 8
        for (int k = this_lane(); k < count; k += lane_count)
            out[k] = inside(first + k);
    }
};

struct cuda_readers {
    template <class Action>
    static void with(const sample_view& view, Action&& action)
    {
        with_codec(view.format,
                   [&](auto codec) { action(cuda_reader<decltype(codec)>{ view }); });
    }
};

} // namespace gr::gpudsp
