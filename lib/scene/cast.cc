// SPDX-License-Identifier: GPL-3.0-or-later
#include "scene/cast.h"

#include <numeric>

namespace gr::gpudsp {
namespace {

constexpr double level_range_db = 12;

/// Low enough that five of the strongest at once do not clip.
constexpr double strongest_dbfs = -14;

float magnitude_at(double dbfs) { return static_cast<float>(std::pow(10.0, dbfs / 20)); }

waveform draw_waveform(dice& chance)
{
    waveform shape = draw_tone(chance);
    const auto between = [&](double least, double most) {
        return static_cast<float>(chance.between(least, most));
    };
    switch (chance.whole(0, 5)) {
    case 0:
        shape.modulation = modulation_kind::linear_fm;
        shape.width = between(120, widest_scene_pulse);
        shape.band =
            between(20 / shape.width, 0.2) * (chance.whole(0, 1) == 0 ? 1.0F : -1.0F);
        break;
    case 1:
        shape.modulation = modulation_kind::phase_coded;
        shape.pieces = chance.whole(0, 1) == 0 ? 7 : 13;
        shape.flips = shape.pieces == 7 ? 0b1011000 : 0b0101001100000; // Barker's
        shape.width = static_cast<float>(shape.pieces) * between(6, 12);
        break;
    case 2:
        shape.modulation = modulation_kind::frequency_stepped;
        shape.pieces = chance.whole(3, 5);
        shape.width = static_cast<float>(shape.pieces) * between(25, 36);
        shape.band = static_cast<float>(shape.pieces) / shape.width;
        break;
    default:
        break;
    }
    return shape;
}

void make_hopper(scene_emitter& emitter, dice& chance)
{
    const int channels = chance.whole(4, 12);
    const double span = chance.between(0.3, 0.7);
    const double lowest = chance.between(-0.36, 0.36 - span);
    emitter.frequencies.clear();
    for (int channel = 0; channel < channels; ++channel)
        emitter.frequencies.push_back(
            static_cast<float>(lowest + span * channel / (channels - 1)));
}

/// Its levels differ by at least 4%.
void make_stagger(scene_emitter& emitter, dice& chance)
{
    std::vector<double>& levels = emitter.intervals;
    for (int left = chance.whole(1, 4); left > 0; --left)
        levels.push_back(levels.back() * chance.between(1.04, 1.2));
    for (int last = static_cast<int>(levels.size()) - 1; last > 0; --last)
        std::swap(levels[last], levels[chance.whole(0, last)]);
}

void make_slide(scene_emitter& emitter, dice& chance)
{
    const int steps = chance.whole(12, 24);
    const double step = emitter.intervals[0] * chance.between(0.3, 0.6) / steps;
    for (int done = 1; done < steps; ++done)
        emitter.intervals.push_back(emitter.intervals.back() + step);
}

} // namespace

double scene_emitter::mean_interval() const
{
    return std::accumulate(intervals.begin(), intervals.end(), 0.0) /
           static_cast<double>(intervals.size());
}

float noise_rms(const scene_options& scene)
{
    return magnitude_at(strongest_dbfs - level_range_db - scene.snr);
}

waveform draw_tone(dice& chance)
{
    const auto width = static_cast<float>(chance.log_between(20, 120));
    return { width, magnitude_at(strongest_dbfs - chance.between(0, level_range_db)) };
}

float draw_frequency(dice& chance)
{
    return static_cast<float>(chance.between(-0.36, 0.36));
}

std::vector<scene_emitter> draw_emitters(const scene_options& scene)
{
    dice chance(scene.seed, 0);
    std::vector<scene_emitter> emitters;
    for (int index = 0; index < scene.emitters; ++index) {
        scene_emitter emitter{ draw_waveform(chance),
                               { draw_frequency(chance) },
                               { chance.log_between(10'000, 40'000) } };
        // From the fifth on, they are jittered, sliding and fixed in turn.
        if (index == 0) {
            make_hopper(emitter, chance);
        } else if (index == 1) {
            make_stagger(emitter, chance);
        } else if (index == 3) {
            emitter = emitters.back();
            emitter.intervals[0] *= chance.between(1.05, 1.7);
        } else if (index > 3 && index % 3 == 1) {
            emitter.jitter = chance.between(0.03, 0.15);
        } else if (index > 3 && index % 3 == 2) {
            make_slide(emitter, chance);
        }
        emitters.push_back(emitter);
    }
    return emitters;
}

} // namespace gr::gpudsp
