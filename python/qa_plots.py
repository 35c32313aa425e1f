# SPDX-License-Identifier: GPL-3.0-or-later
"""Dots, bars and peaks lie where their axes say."""

import re

import numpy as np
import pytest
from gnuradio import blocks, gpudsp, gr
from gnuradio.gpudsp.plots.canvas import new_figure, write_line
from gnuradio.gpudsp.plots.palette import COLOURS, NO_EMITTER, OTHER_EMITTERS, Palette
from gnuradio.gpudsp.plots.parameters import ParameterPanels
from gnuradio.gpudsp.plots.peak_hold import PeakHold
from gnuradio.gpudsp.plots.report import Report
from gnuradio.gpudsp.plots.scales import Scale
from gnuradio.gpudsp.plots.style import styled
from matplotlib.backends.backend_agg import FigureCanvasAgg

from qa_support import signals
from qa_support.pictures import has_colour, merged, train

COLUMNS = ("frequency_hz", "width_s", "power_dbfs", "emitter_pri_s")


def drawn(*in_turn):
    with styled():
        canvas = FigureCanvasAgg(new_figure(6))
        panels = ParameterPanels(canvas.figure)
        for words in in_turn:
            panels.show(words, words["toa_s"], Scale(0, 1), ("Time", "s"))
        canvas.draw()
    return panels, np.asarray(canvas.buffer_rgba())[::-1, :, :3] / 255


def pixel_at(pixels, axes, x, y):
    column, row = axes.transData.transform((x, y)).astype(int)
    return pixels[row, column]


def test_every_pulse_is_a_dot_of_its_emitters_colour():
    first = train(9, 0.1, 9.4e9, 1e-6, -10, emitter=1, first=0.05)
    second = train(3, 0.3, 9.41e9, 1e-4, -40, emitter=2, first=0.1)
    stale = train(1, 0.2, 9.405e9, 1e-5, -25, emitter=3, first=0.5)
    panels, pixels = drawn(stale, merged(first, second))
    assert not has_colour(pixels, COLOURS[2]).any()
    for words, colour in zip((first, second), COLOURS, strict=False):
        for plot, column in zip(panels.plots, COLUMNS, strict=True):
            for word in words:
                assert has_colour(
                    pixel_at(pixels, plot, word["toa_s"], word[column]), colour
                )
    frequency = panels.plots[0].yaxis
    assert frequency.get_label_text() == "Frequency (MHz)"
    assert frequency.get_major_formatter()(9.41e9, 0) == "9410"


def test_a_bar_counts_its_pulses_level_with_their_dots():
    words = merged(train(900, 1e-3, 1e9, emitter=1), train(300, 3e-3, 2e9, emitter=2))
    panels, pixels = drawn(words)
    for count, frequency, colour in ((900, 1e9, COLOURS[0]), (300, 2e9, COLOURS[1])):
        left, right = (
            int(panels.histograms[0].transData.transform((x, 0))[0]) for x in (0, count)
        )
        row = int(panels.plots[0].transData.transform((0, frequency))[1])
        bar = has_colour(pixels[row - 3 : row + 4, left:], colour)
        assert panels.histograms[0].texts[0].get_text() == "900"
        assert bar.sum(axis=1).max() == pytest.approx(right - left, abs=3)


def test_one_pulse_shows_among_a_crowd():
    crowd = train(
        200_000, 5e-6, np.random.default_rng(0).uniform(0, 1e6, 200_000), emitter=2
    )
    panels, pixels = drawn(merged(crowd, train(1, 1e-3, 3e5, emitter=1, first=0.4)))
    assert has_colour(pixel_at(pixels, panels.plots[0], 0.4, 3e5), COLOURS[0])
    assert sum(len(dots.get_xdata()) for dots in panels.plots[0].lines) < 150_000


def test_a_few_silences_do_not_squash_the_pris():
    words = train(5000, 2e-4, 1e9, emitter=1)
    words["emitter_pri_s"][[7, 70]] = 50
    pris = drawn(words)[0].plots[-1]
    assert pris.get_ylim() == pytest.approx((2e-4, 2e-4), rel=0.1)
    assert [text.get_text() for text in pris.texts] == ["2 off the scale"]


def test_seconds_since_1970_count_from_the_first():
    words = train(100, 1e-3, 1e9, first=1.7e9 + 0.25)
    report = Report("", [], words, None, (), [])
    (figure,) = report.figures(Palette(words["emitter"])).values()
    plot = figure.axes[3]
    assert plot.get_xlabel() == "Time after 1,700,000,000 s (ms)"
    assert plot.get_xlim() == pytest.approx((0.25, 0.35), abs=0.005)


def test_the_busiest_emitters_have_a_colour_each():
    busiest = np.arange(len(COLOURS)) * len(COLOURS) + 100
    palette = Palette(np.r_[np.arange(400), busiest])
    assert {palette.colour_of(number) for number in busiest} == set(COLOURS)
    colours = [palette.groups[group].colour for group in palette.group_of_pulse[:2]]
    assert colours == [NO_EMITTER, OTHER_EMITTERS]


def test_an_emitter_keeps_its_colour_as_others_come_and_go():
    assert len({Palette(np.array(on)).colour_of(3) for on in ([3], [1, 3, 3, 17])}) == 1


@pytest.mark.parametrize("length", [3000, 3_000_000])
def test_peak_hold_keeps_one_short_pulse(length, device):
    start = length * 2 // 3
    signal = signals.scene(length, [(start, signals.tone(16, 0.25))], rms=1e-3)
    signal[100] = np.nan
    top_block, hold = gr.top_block(), PeakHold(64, None, device)
    hold.listen(top_block, blocks.vector_source_c(signal))
    gpudsp.run(top_block)
    held = hold.spectrogram()
    column, bin = np.unravel_index(held.levels.argmax(), held.levels.shape)
    assert len(held.levels) <= 4096
    assert held.first + (column + 0.5) * held.step == pytest.approx(
        start + 8, abs=held.step
    )
    assert bin == pytest.approx(128 + 64, abs=1)
    assert -20 < held.levels.max() < -6


def test_a_line_of_text_is_drawable_and_fits():
    figure = new_figure(1)
    with styled():
        write_line(figure, 0.1, 0.3, "é\n\udcff雷$^$")
        write_line(figure, 0.1, 0.6, "W" * 999 + ".csv")
        FigureCanvasAgg(figure).draw()
    odd, long = figure.texts
    assert odd.get_text() == "é\\n\\udcff\\u96f7$^$"
    assert re.fullmatch(r"W+…W+\.csv", long.get_text())
    assert 0.9 < long.get_window_extent().x1 / figure.bbox.width < 1
