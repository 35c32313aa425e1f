// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Where one edge of a pulse crosses half its amplitude, and how long it takes.

#include "pulse/top_math.h"

namespace gr::gpudsp {

constexpr int edge_points = 16;

/// In samples. Anything faster looks much like a step.
constexpr float fastest_edge = 1.5F;

/// Points across an edge, from outside the pulse to inside, as shares of its top. Each is
/// the mean over a stride, so a slow edge costs little more than a fast one.
struct edge_view {
    float levels[edge_points];
    int first; ///< the first point's first sample, counted inwards
    int stride;

    GPUDSP_STEP float place_of(float point) const
    {
        return static_cast<float>(first) + point * static_cast<float>(stride) +
               static_cast<float>(stride - 1) / 2;
    }

    /// A bit for each point.
    template <class Test>
    GPUDSP_STEP uint32_t where(Test test) const
    {
        return bits_where<edge_points>([&](int k) { return test(levels[k]); });
    }

    /// Point `from`, plus the time that the line through the points spends below `level`
    /// until `to`. That is the crossing, and still fair where noise makes several.
    GPUDSP_STEP float crossing(float level, int from, int to) const
    {
        auto point = static_cast<float>(from);
        GPUDSP_UNROLL
        for (int k = 0; k + 1 < edge_points; ++k) {
            if (k < from || k >= to)
                continue;
            const float low = lesser(levels[k], levels[k + 1]);
            const float high = greater(levels[k], levels[k + 1]);
            point += high < level ? 1 : low >= level ? 0 : (level - low) / (high - low);
        }
        return place_of(point);
    }
};

/// In samples, and NaN where it cannot be told.
struct pulse_edge {
    float inwards = NAN; ///< from the sample that the search began at
    float duration = NAN;
};

GPUDSP_STEP uint32_t points_before(int point) { return (1U << point) - 1; }

template <class Reader>
struct edge_finder {
    const envelope<Reader>& around;
    int origin;
    int direction; ///< into the pulse
    int reach;     ///< no view need be wider
    float top;
    float scatter; ///< as a share of the top

    GPUDSP_STEP pulse_edge find() const
    {
        edge_view view;
        int outer = -1;
        for (int stride = 1; outer < 0; stride *= 4) {
            if (stride > 1 && stride * edge_points > 8 * reach)
                return {};
            outer = look(0, stride, view);
        }
        float half = view.crossing(0.5F, outer, outer + 1);
        while (view.stride > 1) {
            outer = look(half, view.stride / 4, view);
            if (outer >= 0)
                half = view.crossing(0.5F, outer, outer + 1);
        }

        // Noise hides 10% and 90%. Levels nearer the middle then stand in for them.
        const float low = greater(0.1F, 2.8F * scatter);
        for (pulse_edge edge{ half };;) {
            if (outer >= 0 && spans_edge(view, outer, lesser(low, 0.4F), edge)) {
                edge.duration = low <= 0.33F ? edge.duration : NAN;
                return edge;
            }
            const int stride = view.stride + (view.stride + 1) / 2;
            if (stride * edge_points > 3 * reach)
                return edge;
            outer = look(half, stride, view);
        }
    }

private:
    /// Returns the last point before the pulse's half amplitude, or -1.
    GPUDSP_STEP int look(float centre, int stride, edge_view& view) const
    {
        view.stride = stride;
        view.first = static_cast<int>(floorf(centre)) - edge_points / 2 * stride + 1;
        const int taken = lesser(stride, 8);
        const float scale = 1 / (top * static_cast<float>(taken));
        for (int turn = 0; turn < taken; ++turn) {
            const int first = view.first + (2 * turn + 1) * stride / (2 * taken);
            float levels[edge_points];
            around.read([&](int k) { return origin + direction * (first + k * stride); },
                        levels);
            GPUDSP_UNROLL
            for (int k = 0; k < edge_points; ++k)
                view.levels[k] = (turn > 0 ? view.levels[k] : 0) + levels[k] * scale;
        }
        // What is strong before both the origin and the centre may be another pulse.
        const int own = lesser(greater(0, -view.first / stride), edge_points / 2);
        const uint32_t strong = view.where([](float level) { return level >= 0.5F; });
        if (strong >> own == 0)
            return -1;
        const uint32_t earlier = ~strong & points_before(own + lowest_bit(strong >> own));
        const uint32_t weak = view.where([](float level) { return level < 0.5F; });
        return earlier != 0 && (weak >> highest_bit(earlier) & 1) != 0
                   ? highest_bit(earlier)
                   : -1;
    }

    /// If the view holds the edge from `low` to 1 - `low`, measures it.
    GPUDSP_STEP bool
    spans_edge(const edge_view& view, int outer, float low, pulse_edge& edge) const
    {
        const float high = 1 - low;
        const uint32_t known = view.where([](float level) { return level >= 0; });
        const uint32_t below = view.where([&](float level) { return level <= low; });
        const uint32_t above = view.where([&](float level) { return level >= high; });
        const uint32_t before = points_before(outer + 1);
        if ((below & before) == 0 || (above & ~before) == 0)
            return false;
        const int foot = highest_bit(below & before);
        const int head = lowest_bit(above & ~before);
        const int spare = (head - foot - 1) / 4; // for noise's further crossings
        const int from = foot - spare;
        const int to = head + spare;
        if (from < 0 || to >= edge_points)
            return false;
        // Neither may be another pulse's, beyond a dip that was too shallow.
        const uint32_t strays = ~known | (above & before) | (below & ~before);
        if ((strays & points_before(head + 1) & ~points_before(foot)) != 0)
            return false;
        const uint32_t outside = strays & points_before(foot) & ~points_before(from);
        const uint32_t inside = strays & points_before(to + 1) & ~points_before(head);
        const int first = outside == 0 ? from : foot;
        const int last = inside == 0 ? to : head;
        const float duration =
            view.crossing(high, first, last) - view.crossing(low, first, last);
        const float whole = duration * 0.8F / (high - low);
        edge.duration = head - foot > 1 && whole >= fastest_edge ? whole : NAN;
        // Means blur a curved edge, so they count only where single samples are worse.
        if (view.stride == 1 || scatter * duration > 0.3F)
            edge.inwards = view.crossing(0.5F, first, last);
        return true;
    }
};

} // namespace gr::gpudsp
