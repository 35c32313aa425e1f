# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp report, judged by the pixels and the text that it writes."""

import base64
import io
import json
import os
import re
import resource
import sys
from html.parser import HTMLParser

import numpy as np
import pytest
from gnuradio.gpudsp.plots.palette import COLOURS, NO_EMITTER

from qa_support import commands, signals
from qa_support.pictures import (
    has_colour,
    merged,
    middle_of,
    pixels_of,
    spectrograms_in,
    train,
)
from qa_support.recordings import write_sigmf

MARKUP = "<img src=x onerror=alert(1)> $\\frac{$ &amp;"
TWO = merged(train(300, 1e-3, 1e9), train(200, 1.7e-3, 1.2e9, width=3e-5, first=4e-4))


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Page(HTMLParser):
    def __init__(self, path="report.html"):
        super().__init__()
        self.tags, self.links, self.rows, self.text = set(), [], [], ""
        with open(path, encoding="utf-8") as file:
            self.feed(file.read())
        self.images = [
            pixels_of(io.BytesIO(base64.b64decode(link.partition(",")[2])))
            for link in self.links
            if link.startswith("data:image/png")
        ]

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]
        if tag == "tr":
            self.rows.append([])
        if tag in ("th", "td"):
            self.rows[-1].append("")

    def handle_data(self, data):
        self.text += data
        if self.rows and self.rows[-1]:
            self.rows[-1][-1] += data.strip()

    def column(self, name):
        return [row[self.rows[0].index(name)] for row in self.rows[1:]]


def report(*arguments, status=0, **settings):
    result = commands.run("gpudsp", "report", *arguments, errors="replace", **settings)
    assert result.returncode == status, result.stderr
    assert not re.search("Warning|Traceback", result.stderr)
    assert result.stdout == ""
    return result.stderr


def save(path, words):
    np.save(path, words.astype([(name, words.dtype[name]) for name in words.dtype.names]))


def lone_pulse(length):
    """At 70% of the length, and 75% of the way up the band."""
    return signals.scene(length, [(length * 7 // 10, signals.tone(40, 0.25))])


def assert_marked(spectrogram, across):
    box = has_colour(spectrogram, NO_EMITTER) & (np.ptp(spectrogram, axis=-1) > 0.06)
    for mask in (spectrogram.min(axis=-1) > 0.9, box):
        x, y = middle_of(mask[3:-3, 3:-3])
        assert (x, y) == (
            pytest.approx(across, abs=0.004),
            pytest.approx(0.755, abs=0.015),
        )


def test_a_short_pulse_shows_in_a_long_recording(device):
    lone_pulse(4_000_000).tofile("a.cf32")
    flags = "--rate", "1M", "--center", "1G", "--offset", "1M", "--device", device
    report("a.cf32", *flags, "-o", "a.png")
    whole, close_up = spectrograms_in(pixels_of("a.png"))
    assert_marked(whole, 0.6)
    assert_marked(close_up, 0.052)


def test_a_pipe_has_its_spectrogram():
    signals.encode(lone_pulse(1_000_000), "cs16").tofile("a")
    with open("a") as samples:
        report("-", "--format", "cs16", "--rate", "1M", stdin=samples)
    [whole] = spectrograms_in(Page().images[0])
    assert_marked(whole, 0.7)


def test_annotations_are_marked_on_their_recording(tmp_path):
    captures = [{"sample_start": 50_000, "frequency": 1e9}]
    path = write_sigmf(
        tmp_path / "a",
        lone_pulse(200_000),
        "cf32_le",
        captures,
        offset=50_000,
        author=MARKUP,
    )
    commands.run("gpudsp", "pdw", path, "--offset", "100k", "-o", path)
    assert "noise floor" not in report(path)
    assert_marked(spectrograms_in(Page().images[0])[0], 0.7)
    assert f"Author: {MARKUP}" in Page().text

    assert "0 pulses" in report(path, "--threshold", "0.9")

    path.with_suffix(".sigmf-data").unlink()
    assert "there is no spectrogram" in report(path)
    assert ("Pulses: 1 " in Page().text, len(Page().images)) == (True, 1)


def test_annotations_from_several_runs_keep_their_times():
    commands.run("gpudsp", "synth", "a.sigmf-meta", "--duration", "0.2")
    for part in ("--count", "--offset"):
        commands.run("gpudsp", "pdw", "a.sigmf-meta", part, "1M", "-o", "a.sigmf-meta")
    report("a.sigmf-meta", "--emitter-table", "table.csv")
    table = np.genfromtxt("table.csv", delimiter=",", names=True)
    assert (table["first_s"] < 0.05).all()
    assert (table["last_s"] > 0.15).all()


def test_unlabelled_pulses_are_sorted_in_any_order():
    save("a.npy", np.random.default_rng(0).permutation(TWO))
    report("a.npy")
    page = Page()
    assert page.column("pulses") == ["300", "200"]
    assert page.column("PRI") == ["1 ms", "1.7 ms"]
    assert all(has_colour(page.images[0], colour).sum() > 2000 for colour in COLOURS[:2])
    assert all(link.startswith("data:") for link in page.links)


def test_labels_are_kept_unless_sorting_is_asked_for():
    words = TWO.copy()
    words["emitter"] = 7
    words["modulation"] = np.where(words["width_samples"] == 10, 2, 1)
    save("a.npy", words)
    assert "has no effect: --threshold" in report("a.npy", "--threshold", "0.1")
    assert Page().column("emitter") == ["7"]
    assert Page().column("modulation") == ["linear fm"]
    report("a.npy", "--emitters")
    assert Page().column("emitter") == ["1", "2"]
    assert Page().column("modulation") == ["linear fm", "none"]


def test_a_name_stays_text(tmp_path):
    name = os.fsdecode(f"{MARKUP}雷".encode() + b"\xff.npy")
    save(name, TWO)
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\nfigure.facecolor: black\n")
    report(name)
    assert Page().text.count(f"{MARKUP}雷\\udcff.npy") == 2
    assert "x" not in Page().links
    report(name, "-o", "a.PNG")
    assert pixels_of("a.PNG")[:100].mean() > 0.9


def odd_values():
    words = TWO.copy()
    for name in ("toa_s", "width_s", "frequency_hz", "power_dbfs", "center_hz"):
        words[name][5:10] = np.nan, np.inf, -np.inf, 3e38, 0
    return words


@pytest.mark.parametrize(
    ("words", "emitters"),
    [
        (TWO[:0], 0),
        (TWO[:1], 0),
        (odd_values(), 2),
        (TWO[["start_sample", "width_samples"]], 0),
        (train(3000, 1e-4, 1e9, emitter=np.arange(3000) % 300 + 1), 300),
    ],
    ids=["none", "one", "odd values", "two columns", "300 emitters"],
)
def test_unusual_pdws(words, emitters):
    save("a.npy", words)
    report("a.npy")
    page = Page()
    assert f"Pulses: {len(words):,} Emitters: {emitters} " in page.text.replace("\n", " ")
    assert len(page.rows[1:]) == emitters
    widths = page.images[0][270:450, 150:1550]
    dots = has_colour(
        widths, COLOURS[min(emitters, len(COLOURS)) - 1] if emitters else NO_EMITTER
    )
    solid = dots[1:, 1:] & dots[:-1, 1:] & dots[1:, :-1] & dots[:-1, :-1]
    assert solid.any() == (len(words) > 0)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("absent.csv -o a.pdf", 2, "end it in .html or .png"),
        ("absent.csv -o absent/a.png", 1, "cannot write 'absent/a.png'"),
        ("absent.csv", 1, "No such file"),
        ("pdws.png -o link.png", 2, "also an input"),
        ("bad.csv", 1, "'x' is no number"),
        ("bad.sigmf-meta", 1, "not SigMF"),
        ("a.cf32", 2, "--rate"),
        ("pdws.png --min-pulses 0", 2, "--min-pulses"),
    ],
)
def test_errors_leave_every_file_as_it_was(arguments, status, cause, tmp_path):
    for name, text in {
        "pdws.png": "start_sample,width_samples\n1,2\n",
        "bad.csv": "start_sample,width_samples\n1,x\n",
        "bad.sigmf-meta": json.dumps({"annotations": []}),
        "a.cf32": "12345678",
        "report.html": "old",
    }.items():
        (tmp_path / name).write_text(text)
    os.link("pdws.png", "link.png")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert cause in report(*arguments.split(), status=status)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_failed_write_keeps_the_old_report(tmp_path):
    save("a.npy", TWO)
    (tmp_path / "report.html").write_text("old")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    assert "cannot write 'report.html'" in report("a.npy", status=1, preexec_fn=limit)
    assert (tmp_path / "report.html").read_text() == "old"
    assert sorted(os.listdir()) == ["a.npy", "report.html"]


def test_other_commands_load_neither_matplotlib_nor_qt():
    code = "import sys, gnuradio.gpudsp.cli; print(*sys.modules)"
    modules = commands.run(sys.executable, "-c", code).stdout.split()
    assert "gnuradio.gpudsp.cli.report" in modules
    assert not {"matplotlib", "PyQt5"}.intersection(modules)


def test_the_table_cannot_replace_a_dataset_of_another_name(tmp_path):
    (dataset := tmp_path / "capture.dat").write_bytes(bytes(8000))
    fields = {"datatype": "ci16_le", "sample_rate": 1e6, "dataset": dataset.name}
    meta = {"global": {f"core:{name}": value for name, value in fields.items()}}
    (tmp_path / "a.sigmf-meta").write_text(json.dumps(meta))
    for command in ("report", "pdw"):
        result = commands.run(
            "gpudsp", command, "a.sigmf-meta", "--emitter-table", dataset
        )
        assert (result.returncode, "also an input" in result.stderr) == (2, True)
    assert dataset.read_bytes() == bytes(8000)
