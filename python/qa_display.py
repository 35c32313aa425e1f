# SPDX-License-Identifier: GPL-3.0-or-later
"""The live display shows the newest PDWs, and never holds up their stream."""

import ctypes
import os
import time

import numpy as np
import pytest
from gnuradio import blocks, gpudsp
from gnuradio.gpudsp._native import latest_pdws
from gnuradio.gpudsp.plots.display import pdw_display
from gnuradio.gpudsp.plots.palette import COLOURS
from PyQt5.QtWidgets import QApplication, QScrollArea

from qa_support.flowgraphs import connected, stock_source, wait_until
from qa_support.pictures import has_colour, merged, train

BYTES = gpudsp.pdw_dtype.itemsize


@pytest.fixture(scope="module")
def application():
    return QApplication(["test", "-platform", "offscreen"])


def feed(folder, words, display):
    before = display.count()
    gpudsp.run(connected(stock_source(folder, words), display))
    wait_until(lambda: display.count() == before + len(words))


def numbered(count):
    words = train(count, 1e-3, 1e9)
    words["start_sample"] = np.arange(count)
    return words


def test_it_shows_the_last_span(application, tmp_path):
    display = pdw_display(span=2, update_time=0.01)
    (widget := display.qwidget()).show()

    def place_of(colour):
        """Of the dots, as shares of the time axis."""
        application.processEvents()
        box = widget.figure.axes[0].bbox
        pixels = np.asarray(widget.buffer_rgba())[::-1, :, :3] / 255
        plot = pixels[int(box.y0) : int(box.y1), int(box.x0) : int(box.x1)]
        return np.flatnonzero(has_colour(plot, colour).any(axis=0)) / box.width

    old = train(10, 0.1, 3e9, emitter=3)
    early = train(6, 0.1, 1e9, emitter=1, first=8.5)
    late = train(6, 0.1, 2e9, emitter=2, first=9.5)
    feed(tmp_path, merged(old, early, late), display)
    wait_until(lambda: len(place_of(COLOURS[0])))
    np.testing.assert_allclose(place_of(COLOURS[0])[[0, -1]], [0.25, 0.5], atol=0.01)
    np.testing.assert_allclose(place_of(COLOURS[1])[[0, -1]], [0.75, 1], atol=0.01)
    assert len(place_of(COLOURS[2])) == 0

    feed(tmp_path, old, display)  # a restart
    wait_until(lambda: len(place_of(COLOURS[2])))
    assert len(place_of(COLOURS[0])) == 0
    widget.close()


def test_a_small_window_grows_to_hold_it(application):
    display, window = pdw_display(), QScrollArea(widgetResizable=True)
    window.setWidget(display.qwidget())
    window.resize(300, 200)
    window.show()
    application.processEvents()
    assert display.qwidget().visibleRegion().boundingRect() == display.qwidget().rect()
    window.close()


@pytest.mark.parametrize("is_shown", [True, False])
def test_a_stuck_gui_does_not_hold_up_the_stream(is_shown, application, tmp_path):
    """The GUI's thread keeps the GIL, in one call, until the stream has ended."""
    count, display = 1_000_000, pdw_display(history=1000)
    display.qwidget().setVisible(is_shown)
    numbered(100_000).tofile(some := tmp_path / "some")
    reading, writing = os.pipe()
    top_block = connected(blocks.file_descriptor_source(BYTES, reading), display)
    top_block.start()
    application.processEvents()
    command = f"timeout 60 cat {f'{some} ' * 10} > /proc/{os.getpid()}/fd/{writing}"
    status = ctypes.PyDLL(None).system(command.encode())
    os.close(writing)
    top_block.wait()
    assert status == 0
    wait_until(lambda: display.count() == count)
    assert display.pdws()["start_sample"].tolist() == list(range(99_000, 100_000))
    display.qwidget().close()


def test_a_copy_is_never_torn(tmp_path):
    latest = latest_pdws(5000)
    top_block = connected(stock_source(tmp_path, numbered(50_000), repeat=True), latest)
    top_block.start()
    try:
        while latest.count() < 2_000_000:
            starts = latest.pdws()["start_sample"]
            assert len(starts) <= 5000
            assert (np.diff(starts) % 50_000 == 1).all()
            time.sleep(0)
    finally:
        top_block.stop()
        top_block.wait()


@pytest.mark.parametrize("name", ["span", "history", "update_time"])
@pytest.mark.parametrize("value", [0, float("nan"), "long"])
def test_bad_settings(name, value, application):
    with pytest.raises(gpudsp.ParameterError, match=f"{name} is"):
        pdw_display(**{name: value})
