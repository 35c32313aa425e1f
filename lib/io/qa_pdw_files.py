# SPDX-License-Identifier: GPL-3.0-or-later
"""PDW files, as other programs read them and as read_pdws does."""

import gzip
import json
import shutil
from pathlib import Path

import numpy as np
import pmt
import pytest
from gnuradio import blocks, gpudsp

from qa_support import signals
from qa_support.flowgraphs import connected, stock_source, wait_until
from qa_support.recordings import chunk, wav, write_sigmf
from qa_support.signals import FIXED

h5py = pytest.importorskip("h5py")
sigmf = pytest.importorskip("sigmf")

SCENE = signals.random_scene(200_000)
SETTINGS = {"center": 1e9, "start_time": "2026-03-01T12:00:00.999000001Z", **FIXED}
NAMES = ["a.csv", "a.H5", "a.npy", "a.sigmf-meta"]


def random_words(count):
    rng = np.random.default_rng(count)
    words = np.zeros(count, gpudsp.pdw_dtype)
    for name in (name for name in words.dtype.names if words.dtype[name].kind == "f"):
        values = rng.standard_normal(count) * 10.0 ** rng.integers(-9, 9, count)
        words[name] = np.where(rng.random(count) < 0.1, np.nan, values)
    words["start_sample"] = np.cumsum(rng.integers(1, 2**40, count))
    words["width_samples"] = rng.integers(1, 2**22, count)
    words["width_s"], words["toa_s"] = words["width_samples"] / 2.4e6, rng.random(count)
    words["toa_utc"] = rng.integers(-(2**60), 2**62, count).view("M8[ns]")
    words["toa_utc"][1::7] = "NaT"
    words["sample_rate_hz"] = 2.4e6
    for name, end in {"modulation": 6, "chips": 14, "emitter": 9, "flags": 128}.items():
        words[name] = rng.integers(0, end, count)
    return words


def write(folder, words, paths):
    source = stock_source(folder, words if len(words) else np.zeros(1, words.dtype))
    head = blocks.head(words.itemsize, len(words))
    gpudsp.run(connected(source, head, gpudsp.pdw_sink(paths)))


def extract(recording, output, **settings):
    gpudsp.run(
        connected(gpudsp.pdw_extractor(recording=recording, output=output, **settings))
    )


def assert_equal_words(found, expected):
    assert len(found) == len(expected)
    for name in expected.dtype.names:
        np.testing.assert_array_equal(found[name], expected[name], err_msg=name)


def validated(path):
    recording = sigmf.fromfile(str(path))
    recording.validate()
    return recording


@pytest.mark.parametrize("count", [0, 1, 4096, 20_001])
def test_every_format_at_once_reads_back_exactly(count, tmp_path):
    write(tmp_path, words := random_words(count), [tmp_path / name for name in NAMES])
    for name in NAMES:
        assert_equal_words(gpudsp.read_pdws(tmp_path / name), words)
    assert_equal_words(np.load(tmp_path / "a.npy"), words)
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(
        [*NAMES, "stock_input"]
    )


@pytest.mark.parametrize(
    "name", ["v1.csv", "v1.h5", "v1.npy", "v1.sigmf-meta", "0.1.0.csv"]
)
def test_stored_files_still_open(name, tmp_path):
    packed = Path(__file__).parent / "qa_stored" / f"{name}.gz"
    (tmp_path / name).write_bytes(gzip.decompress(packed.read_bytes()))
    words = gpudsp.read_pdws(tmp_path / name)
    assert signals.spans(words) == [(100, 50), (950, 50)]
    np.testing.assert_allclose(words["frequency_hz"], 1.0001e9, atol=200)
    assert words["flags"].tolist() == [0, gpudsp.TRUNCATED]
    start = "2026-03-01T12:00:00.000100001" if name.startswith("v1") else "NaT"
    assert str(words["toa_utc"][0]) == start


def test_hdf5_has_what_gr_pdws_reader_takes(tmp_path, device):
    SCENE.tofile(tmp_path / "a.cf32")
    extract(
        tmp_path / "a.cf32",
        tmp_path / "a.hdf5",
        sample_rate=2.4e6,
        device=device,
        **SETTINGS,
    )
    words = gpudsp.arrays.pdws(SCENE, 2.4e6, device=device, **SETTINGS)
    with h5py.File(tmp_path / "a.hdf5") as stored:
        assert dict(stored.attrs) == {
            "gpudsp_format": 1,
            "samp_rate": 2.4e6,
            "ref_level": 0,
            "time_unix": 1772366400,
            "time_py": "2026-03-01T12:00:00Z",
        }
        seconds = stored["toa_course"][:] - 1772366400 + stored["toa_fine"][:] / 2.4e6
        for found, expected, tolerance in [
            (stored["pulse_width_samps"], words["width_samples"], 0),
            (stored["pulse_width_secs"], words["width_s"], 0),
            (stored["pulse_power"], words["power_dbfs"], 0.01),
            (stored["noise_power"], -40, 1),
            (stored["freq_start"], words["frequency_hz"] - 1e9, 100),
            (seconds, 0.999 + words["toa_s"], 0.51 / 2.4e6),
        ]:
            np.testing.assert_allclose(found[:], expected, atol=tolerance, rtol=0)
        assert set(stored["toa_course"][:] - 1772366400) == {0, 1}


def test_libhdf5_reads_and_extends_a_tree_of_two_levels(tmp_path):
    write(tmp_path, words := random_words(600_000), path := tmp_path / "a.h5")
    assert_equal_words(gpudsp.read_pdws(path), words)
    with h5py.File(path, "r+") as stored:
        starts = stored["start_sample"]
        assert starts.id.get_num_chunks() == 147
        starts.resize((1_200_000,))
        starts[600_000:] = words["start_sample"]
        stored["notes"], stored.attrs["site"] = [1, 2], "roof"
        del stored["pulse_power"]
    with h5py.File(path) as stored:
        np.testing.assert_array_equal(
            stored["start_sample"], np.tile(words["start_sample"], 2)
        )
        np.testing.assert_array_equal(stored["power_dbfs"], words["power_dbfs"])


@pytest.mark.filterwarnings("error:Found undeclared")
def test_annotations_join_what_the_file_holds(tmp_path, device):
    notes = [
        {"sample_start": 150_500, "comment": 'a "late" note, \u00e9'},
        {"sample_start": 600, "sample_count": 5, "label": "early"},
    ]
    captures = [{"sample_start": 500, "frequency": 1e9}]
    path = write_sigmf(
        tmp_path / "a", SCENE, "cf32_le", captures, notes, offset=500, author="x"
    )
    before = json.loads(path.read_text())
    extract(path, path, device=device, **FIXED)
    words = gpudsp.read_pdws(path)
    signals.assert_same_pdws(words, gpudsp.arrays.pdws(SCENE, 1e6, center=1e9, **FIXED))

    after = json.loads(path.read_text())
    assert after["global"].pop("core:extensions")[0]["version"] == "1.0.0"
    assert (after["global"], after["captures"]) == (before["global"], before["captures"])
    annotations = validated(path).get_annotations()
    assert [own for own in annotations if "gpudsp:toa_s" not in own] == before[
        "annotations"
    ][::-1]
    ours = [own for own in annotations if "gpudsp:toa_s" in own]
    assert [
        (own["core:sample_start"] - 500, own["core:sample_count"]) for own in ours
    ] == signals.spans(words)
    assert (
        ours[0]["core:freq_lower_edge"]
        < words["frequency_hz"][0]
        < ours[0]["core:freq_upper_edge"]
    )


def test_a_second_run_updates_annotations_and_keeps_their_labels(tmp_path):
    path = write_sigmf(tmp_path / "a", SCENE)
    extract(path, path, **FIXED)
    count = len(gpudsp.read_pdws(path))
    path.write_text(path.read_text().replace('"pulse"', '"radar"', 1))
    extract(path, path, center=5e9, **FIXED)
    assert gpudsp.read_pdws(path)["center_hz"].tolist() == [5e9] * count
    assert validated(path).get_annotations()[0]["core:label"] == "radar"


@pytest.mark.parametrize("name", ["a.cs16", "a.wav"])
def test_new_annotations_point_at_the_recording(name, tmp_path):
    data = bytes(signals.encode(SCENE, "cs16"))
    (tmp_path / name).write_bytes(wav(chunk(b"data", data)) if "wav" in name else data)
    source = gpudsp.iq_source(tmp_path / name, offset=50_000)
    extractor = gpudsp.pdw_extractor(
        1e6, format="cs16", output=tmp_path / "a.sigmf-meta", **FIXED
    )
    gpudsp.run(connected(source, extractor))
    recording = validated(tmp_path / "a.sigmf-meta")
    note = recording.get_annotations()[3]
    first, count = note["core:sample_start"], note["core:sample_count"]
    assert (first, count) in signals.runs(SCENE)
    np.testing.assert_allclose(
        recording.read_samples(first, count), SCENE[first:][:count], atol=1e-4
    )


def test_annotations_are_sorted_whatever_their_order(tmp_path):
    write(
        tmp_path, (words := random_words(20_000))[::-1].copy(), tmp_path / "a.sigmf-meta"
    )
    assert_equal_words(gpudsp.read_pdws(tmp_path / "a.sigmf-meta"), words)


def test_a_file_that_is_no_metadata_is_not_replaced(tmp_path):
    (path := tmp_path / "a.sigmf-meta").write_text('{"global": {')
    with pytest.raises(gpudsp.FileError, match="not JSON"):
        gpudsp.pdw_sink(path)
    assert path.read_text() == '{"global": {'


def test_the_pulses_own_samples(tmp_path, any_device):
    SCENE.tofile(tmp_path / "a.cf32")
    outputs = [tmp_path / "p.sigmf-data", tmp_path / "a.npy"]
    extract(tmp_path / "a.cf32", outputs, sample_rate=1e6, device=any_device, **SETTINGS)
    assert_equal_words(words := gpudsp.read_pdws(outputs[0]), np.load(outputs[1]))
    recording = validated(tmp_path / "p.sigmf-meta")
    samples, captures = recording.read_samples(), recording.get_captures()
    assert (
        len(samples)
        == (words["width_samples"] + 2 * np.minimum(words["width_samples"], 256)).sum()
        - 156
    )
    for (start, width), note in zip(
        signals.runs(SCENE), recording.get_annotations(), strict=True
    ):
        own = samples[note["core:sample_start"] :][: note["core:sample_count"]]
        np.testing.assert_array_equal(own, SCENE[start : start + width])
    assert captures[0] == {
        "core:sample_start": 0,
        "core:global_index": 0,
        "core:frequency": 1e9,
        "core:datetime": "2026-03-01T12:00:00.999000001Z",
    }
    # Read as a recording, they give the same pulses at the same times.
    extract(outputs[0], outputs[1], device=any_device, **FIXED)
    again = np.load(outputs[1])
    assert set(signals.on_whole_samples(words)["toa_utc"].tolist()) <= set(
        signals.on_whole_samples(again)["toa_utc"].tolist()
    )


def test_the_pulses_samples_in_a_crowd(tmp_path, any_device):
    np.tile(np.repeat(np.complex64([0.5, 0]), 2), 100_000).tofile(tmp_path / "a.cf32")
    settings = {
        "sample_rate": 1e6,
        "threshold": 0.1,
        "min_width": 1,
        "device": any_device,
    }
    extract(tmp_path / "a.cf32", tmp_path / "p.sigmf-data", **settings)
    assert (tmp_path / "p.sigmf-meta").read_text().count("gpudsp:toa_s") == 100_000


@pytest.mark.parametrize(
    ("outputs", "cause"),
    [
        (["b.csv", "./b.csv"], "two outputs"),
        (["b.sigmf-data", "b.sigmf-meta"], "two outputs"),
        (["a.sigmf-data"], "also an input"),
        (["b.sigmf"], "archive"),
    ],
)
def test_outputs_that_would_lose_data(outputs, cause, tmp_path):
    path = write_sigmf(tmp_path / "a", SCENE, dataset="a.bin")
    before = path.read_text()
    with pytest.raises(gpudsp.ParameterError, match=cause):
        extract(path, [f"{tmp_path}/{name}" for name in outputs])
    assert path.read_text() == before


def test_the_message_port(tmp_path, device):
    extractor = gpudsp.pdw_extractor(1e6, device=device, **SETTINGS)
    top_block, store = (
        connected(stock_source(tmp_path, SCENE), extractor),
        blocks.message_debug(),
    )
    top_block.msg_connect(extractor, "pdws", store, "store")
    gpudsp.run(top_block)
    messages = [pmt.to_python(store.get_message(k)) for k in range(store.num_messages())]
    for message in messages:
        message["modulation"] = gpudsp.MODULATIONS.index(message["modulation"])
    words = np.array(
        [tuple(message[name] for name in gpudsp.pdw_dtype.names) for message in messages],
        gpudsp.pdw_dtype,
    )
    signals.assert_same_pdws(words, gpudsp.arrays.pdws(SCENE, 1e6, **SETTINGS))


def test_a_later_format_and_a_missing_file_are_named(tmp_path):
    write(tmp_path, random_words(3), path := tmp_path / "a.h5")
    shutil.copy(path, later := tmp_path / "later")
    with h5py.File(later, "r+") as stored:
        stored.attrs["gpudsp_format"] = 2
    with pytest.raises(gpudsp.FileError, match="version 2"):
        gpudsp.read_pdws(later)
    with pytest.raises(gpudsp.FileError, match="No such file"):
        gpudsp.read_pdws(tmp_path / "absent.csv")


def test_a_second_run_replaces_the_first_where_it_searched(tmp_path):
    ramp = np.bartlett(200) * signals.tone(200)
    signal = signals.scene(4000, [(start, ramp) for start in (500, 1500, 2500, 3500)])
    path = write_sigmf(tmp_path / "a", signal)
    extract(path, path, **FIXED)
    path.write_text(
        path.read_text().replace('"pulse"', '"pulse", "core:comment": "!"', 1)
    )
    extractor = gpudsp.pdw_extractor(1e6, threshold=0.3, output=path)
    gpudsp.run(connected(gpudsp.iq_source(path, count=3000), extractor))
    is_first_runs = gpudsp.read_pdws(path)["width_samples"] > 120
    assert is_first_runs.tolist() == [True, False, False, False, True]


def test_a_pause_loses_no_annotation(tmp_path):
    np.tile(SCENE, 100).tofile(tmp_path / "a.cf32")
    outputs = [tmp_path / name for name in ("a.sigmf-meta", "p.sigmf-data", "a.npy")]
    extractor = gpudsp.pdw_extractor(
        1e6, recording=tmp_path / "a.cf32", output=outputs, **FIXED
    )
    top_block = connected(extractor)
    top_block.start()
    wait_until(extractor.count)
    top_block.lock()
    top_block.unlock()
    top_block.wait()
    assert len(np.load(outputs[2])) == 100 * len(signals.runs(SCENE))
    for path in outputs[:2]:
        assert_equal_words(gpudsp.read_pdws(path), np.load(outputs[2]))


def test_new_metadata_gives_the_same_pdws_again(tmp_path):
    signals.encode(SCENE, "sc16q11").tofile(tmp_path / "a.sc16q11")
    path = tmp_path / "a.sigmf-meta"
    extract(tmp_path / "a.sc16q11", path, sample_rate=1e6, **SETTINGS)
    extract(path, tmp_path / "a.npy", **FIXED)
    assert_equal_words(np.load(tmp_path / "a.npy"), gpudsp.read_pdws(path))


@pytest.mark.parametrize("output", ["a.sigmf-meta", "a.sigmf-data"])
def test_another_recordings_metadata_is_left_alone(output, tmp_path):
    path = write_sigmf(tmp_path / "a", SCENE)
    (SCENE / 2).tofile(tmp_path / "b.cf32")
    before = {own: own.read_bytes() for own in tmp_path.iterdir()}
    with pytest.raises(gpudsp.ParameterError, match=f"{path.name}' describes"):
        extract(tmp_path / "b.cf32", tmp_path / output, sample_rate=1e6)
    assert {own: own.read_bytes() for own in tmp_path.iterdir()} == before


def test_a_bad_output_leaves_no_other_behind(tmp_path):
    with pytest.raises(gpudsp.FileError, match="No such file"):
        gpudsp.pdw_sink([tmp_path / "a.h5", tmp_path / "absent" / "a.csv"])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("output", ["a.sigmf-meta", "elsewhere/a.sigmf-meta"])
def test_a_recording_of_the_same_length_is_another(output, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    outputs = [tmp_path / "a.csv", tmp_path / output]
    extract(write_sigmf(tmp_path / "a", SCENE), outputs, **FIXED)
    before = [path.read_bytes() for path in outputs]
    with pytest.raises(gpudsp.ParameterError, match="describes"):
        extract(write_sigmf(tmp_path / "b", SCENE[::-1].copy()), outputs, **FIXED)
    assert [path.read_bytes() for path in outputs] == before
    extract(tmp_path / "a.sigmf-meta", outputs, threshold=0.5)
    assert_equal_words(*map(gpudsp.read_pdws, outputs))


def test_a_second_run_keeps_every_edit(tmp_path):
    path = write_sigmf(tmp_path / "a", SCENE)
    extract(path, path, **FIXED)
    metadata = json.loads(path.read_text())
    edits = [("core:freq_lower_edge", 7), ("gpudsp:note", "!"), ("core:sample_start", 3)]
    for note, (key, value) in zip(metadata["annotations"], edits, strict=False):
        note[key] = value
    path.write_text(json.dumps(metadata))
    extract(path, path, **FIXED)
    notes = json.loads(path.read_text())["annotations"]
    assert [sum(note.get(key) == value for note in notes) for key, value in edits] == [
        1
    ] * 3
    assert len(notes) == len(metadata["annotations"]) + 1
