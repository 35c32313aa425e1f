# SPDX-License-Identifier: GPL-3.0-or-later
"""The peer: PDW extraction as a skilled CuPy user would write it, in two designs.

Both take SC16 Q11 samples and return start, width, amplitude and frequency on the host.
Edges come from one fused pass, and all pulses of a size share one cuFFT call.
"""

from __future__ import annotations

import math
from typing import Any

import cupy as cp

from .workloads import FULL_SCALE, MIN_WIDTH, THRESHOLD

_FIXED_ORDER = 12
_WARPS = 4

_KERNELS = cp.RawModule(
    code=r"""
__device__ long long first_index() { return 1LL * blockIdx.x * blockDim.x + threadIdx.x; }

__device__ bool loud(const short2* iq, long long n, long long at, int least) {
    if (at < 0 || at >= n) return false;
    const short2 x = iq[at];
    return x.x * x.x + x.y * x.y >= least;
}

__device__ float warp_sum(float value) {
    for (int step = 1; step < 32; step *= 2) value += __shfl_xor_sync(-1, value, step);
    return value;
}

extern "C" __global__ void changes(const short2* iq, long long n, int least, bool* out) {
    const long long stride = 1LL * gridDim.x * blockDim.x;
    for (long long at = first_index(); at <= n; at += stride)
        out[at] = loud(iq, n, at, least) ^ loud(iq, n, at - 1, least);
}

extern "C" __global__ void pad(const short2* iq, const longlong2* spans, int order,
                               long long points, float2* frames) {
    const long long stride = 1LL * gridDim.x * blockDim.x;
    for (long long at = first_index(); at < points; at += stride) {
        const longlong2 span = spans[at >> order];
        const long long from = span.x + (at & ((1 << order) - 1));
        const short2 x = from < span.y ? iq[from] : make_short2(0, 0);
        frames[at] = make_float2(x.x, x.y);
    }
}

// A warp for each pulse: mean magnitude, peak bin, and half-bin refinements of it.
extern "C" __global__ void describe(const short2* iq, const longlong2* spans, int count,
                                    const float2* spectra, int order, int refinements,
                                    float2* out) {
    const int pulse = first_index() / 32, lane = threadIdx.x % 32;
    if (pulse >= count) return;
    const short2* own = iq + spans[pulse].x;
    const int width = spans[pulse].y - spans[pulse].x, size = 1 << order;

    unsigned long long best = 0;
    for (int bin = lane; bin < size; bin += 32) {
        const float2 x = spectra[(1LL * pulse << order) + bin];
        const unsigned long long power = __float_as_uint(x.x * x.x + x.y * x.y);
        best = max(best, power << 32 | bin);
    }
    for (int step = 1; step < 32; step *= 2)
        best = max(best, __shfl_xor_sync(-1, best, step));
    float cycles = float(unsigned(best)) / size;
    cycles -= cycles >= 0.5f;

    float magnitudes = 0;
    for (int k = lane; k < width; k += 32)
        magnitudes += sqrtf(float(own[k].x * own[k].x + own[k].y * own[k].y));
    for (int round = 0; round < refinements; ++round) {
        float level[2];
        for (int side = 0; side < 2; ++side) {
            const float probe = cycles + (side - 0.5f) / width;
            float re = 0, im = 0, s, c;
            for (int k = lane; k < width; k += 32) {
                sincospif(2 * probe * k, &s, &c);
                re += own[k].x * c + own[k].y * s;
                im += own[k].y * c - own[k].x * s;
            }
            level[side] = hypotf(warp_sum(re), warp_sum(im));
        }
        cycles += (level[1] - level[0]) / (level[1] + level[0]) / (2 * width);
    }
    magnitudes = warp_sum(magnitudes);
    if (lane == 0) out[pulse] = make_float2(magnitudes / width, cycles);
}
"""
)
_changes, _pad, _describe = map(_KERNELS.get_function, ("changes", "pad", "describe"))


def _grid(items: int) -> tuple[tuple[int], tuple[int]]:
    return (min(math.ceil(items / 256), 1 << 15),), (256,)


def _spans(iq: Any) -> Any:
    """A row of start and end for each pulse."""
    count = iq.size // 2
    least = math.ceil((THRESHOLD * FULL_SCALE) ** 2)
    changed = cp.empty(count + 1, cp.bool_)
    _changes(*_grid(count), (iq, cp.int64(count), cp.int32(least), changed))
    spans = cp.flatnonzero(changed).reshape(-1, 2)
    return spans[spans[:, 1] - spans[:, 0] >= MIN_WIDTH]


def _measured(iq: Any, spans: Any, order: int, refinements: int) -> Any:
    count = len(spans)
    frames = cp.empty((count, 1 << order), cp.complex64)
    _pad(*_grid(frames.size), (iq, spans, cp.int32(order), cp.int64(frames.size), frames))
    out = cp.empty((count, 2), cp.float32)
    sizes = cp.int32(order), cp.int32(refinements)
    _describe(
        (math.ceil(count / _WARPS),),
        (32 * _WARPS,),
        (iq, spans, cp.int32(count), cp.fft.fft(frames), *sizes, out),
    )
    return out


def _columns(spans: Any, measured: Any) -> list[Any]:
    (start, end), (magnitude, cycles) = spans.get().T, measured.get().T
    return [start, end - start, magnitude / FULL_SCALE, cycles]


def one_size(samples: Any) -> list[Any]:
    """4,096 points for every pulse, and the peak bin as its frequency."""
    iq = cp.asarray(samples)
    spans = _spans(iq)
    return _columns(spans, _measured(iq, spans, _FIXED_ORDER, refinements=0))


def fitted_sizes(samples: Any) -> list[Any]:
    """The smallest FFT that holds each pulse, and two refinements of its peak."""
    iq = cp.asarray(samples)
    spans = _spans(iq)
    orders = cp.frexp((spans[:, 1] - spans[:, 0] - 1).astype(cp.float32))[1]
    measured = cp.empty((len(spans), 2), cp.float32)
    for order, count in enumerate(cp.bincount(orders).tolist()):
        if count == len(spans):
            measured = _measured(iq, spans, order, refinements=2)
        elif count:
            members = cp.flatnonzero(orders == order)
            measured[members] = _measured(iq, spans[members], order, refinements=2)
    return _columns(spans, measured)


DESIGNS = (one_size, fitted_sizes)
