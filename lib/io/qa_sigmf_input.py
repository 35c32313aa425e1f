# SPDX-License-Identifier: GPL-3.0-or-later
"""SigMF recordings in."""

import json
import tarfile

import numpy as np
import pytest
from gnuradio import gpudsp

from qa_support import signals
from qa_support.recordings import DATATYPES, as_datatype, extracted, played, write_sigmf
from qa_support.signals import FIXED, scene, spans, tone

SIGNAL = signals.noise(100_003, rms=0.3)
PULSE = scene(1000, [(100, tone(50))])


@pytest.mark.parametrize("datatype", DATATYPES)
@pytest.mark.parametrize(("channels", "swap"), [(1, False), (3, True)])
def test_every_datatype(datatype, channels, swap, tmp_path, any_device):
    frames = signals.noise(100_003 * channels, rms=0.3)
    stored, meant = as_datatype(frames.view(np.float32), datatype)
    if datatype == "u8":
        meant = signals.decode(stored, "cu8").view(np.float32)
    path = write_sigmf(tmp_path / "a", stored, f"c{datatype}", num_channels=channels)
    settings = {"channel": channels // 2, "swap_iq": swap, "device": any_device}
    source, received = played(tmp_path, path, **settings)
    expected = meant.reshape(-1, channels, 2)[:, channels // 2, :: -1 if swap else 1]
    np.testing.assert_array_equal(received.view(np.float32), expected.ravel())
    assert (source.sample_rate(), source.warnings()) == (1e6, [])


def test_integers_stay_integers(tmp_path):
    for datatype, stream in [("cu16_be", "cs16"), ("ci8", "cs8"), ("ci32_le", "cf32")]:
        assert (
            gpudsp.iq_source(write_sigmf(tmp_path / "a", b"", datatype)).format()
            == stream
        )


@pytest.mark.parametrize("name", ["a.1.sigmf-meta", "a.1.sigmf-data", "a.1"])
def test_either_name(name, tmp_path):
    write_sigmf(tmp_path / "a.1", SIGNAL)
    np.testing.assert_array_equal(played(tmp_path, tmp_path / name)[1], SIGNAL)


def test_upper_case_a_byte_order_mark_and_a_dataset_of_another_name(tmp_path):
    path = write_sigmf(
        tmp_path / "a", bytes(SIGNAL) + b"end", dataset="a.bin", trailing_bytes=3
    )
    (tmp_path / "a.SIGMF-META").write_bytes(b"\xef\xbb\xbf" + path.read_bytes())
    path.unlink()
    for name in ("a.SIGMF-META", "a.bin"):
        source, received = played(tmp_path, tmp_path / name)
        np.testing.assert_array_equal(received, SIGNAL)
        assert source.warnings() == []


@pytest.mark.parametrize(
    "kind", [tarfile.PAX_FORMAT, tarfile.GNU_FORMAT, tarfile.USTAR_FORMAT]
)
def test_archives(kind, tmp_path, any_device):
    write_sigmf(tmp_path / "a", SIGNAL)
    with tarfile.open(tmp_path / "all.sigmf", "w", format=kind) as archive:
        for name, source in [
            ("._a.sigmf-meta", "data"),
            ("a.sigmf-data", "data"),
            ("a.sigmf-meta", "meta"),
        ]:
            archive.add(tmp_path / f"a.sigmf-{source}", f"{'long' * 30}/{name}")
    received = played(tmp_path, tmp_path / "all.sigmf", device=any_device)[1]
    np.testing.assert_array_equal(received, SIGNAL)


def test_an_archive_from_the_official_package(tmp_path):
    sigmf = pytest.importorskip("sigmf")
    sigmf.fromfile(str(write_sigmf(tmp_path / "a", SIGNAL))).archive(
        str(tmp_path / "b.sigmf")
    )
    np.testing.assert_array_equal(played(tmp_path, tmp_path / "b.sigmf")[1], SIGNAL)


@pytest.mark.parametrize("threshold", [0.1, "auto"])
def test_header_bytes(threshold, tmp_path, any_device):
    piece = b"\x7f" * 6 + bytes(signals.encode(PULSE, "cs16"))
    captures = [{"sample_start": start, "header_bytes": 6} for start in (0, 1000)]
    path = write_sigmf(tmp_path / "a", piece * 2, "ci16_le", captures)
    words, seen = extracted(
        tmp_path, path, threshold=threshold, min_width=1, device=any_device
    )
    assert spans(words) == [(100, 50), (1100, 50)]
    assert (words["pri_s"][1], seen.samples, seen.gaps) == (1e-3, 2000, 0)


def four_captures(folder, first=0):
    captures = [
        {"frequency": 1e9, "datetime": "2026-03-01T12:00:00.000000007Z"},
        {"frequency": 2e9, "datetime": "2026-03-01T12:00:00.001000Z"},
        {"frequency": 2e9, "datetime": "2026-03-01T12:00:05.000000007Z"},
        {"frequency": 2e9, "global_index": first + 3500},
    ]
    for index, capture in enumerate(captures):
        capture["sample_start"] = first + 1000 * index
    return write_sigmf(folder / "a", np.tile(PULSE, 4), captures=captures, offset=first)


@pytest.mark.parametrize("first", [0, 70_000])
def test_captures_give_times_and_frequencies(first, tmp_path, any_device):
    words, seen = extracted(tmp_path, four_captures(tmp_path, first), device=any_device)
    assert words["start_sample"].tolist() == [100, 1100, 2100, 3100]
    np.testing.assert_allclose(
        words["frequency_hz"] - 1e5, [1e9, 2e9, 2e9, 2e9], atol=200
    )
    words = signals.on_whole_samples(words)
    since = words["toa_utc"] - np.datetime64("2026-03-01T12:00:00.000000007")
    assert since.astype(int).tolist() == [
        100_000,
        1_100_000,
        5_000_100_000,
        5_001_600_000,
    ]
    np.testing.assert_allclose(words["toa_s"], since.astype(int) / 1e9, rtol=1e-14)
    assert list(map(gpudsp.flag_names, words["flags"])) == ["", "retune", "gap", "gap"]
    assert np.isnan(words["pri_s"]).all()
    assert (seen.gaps, seen.retunes) == (2, 1)


def test_settings_win_over_the_file(tmp_path, device):
    words, seen = extracted(
        tmp_path,
        four_captures(tmp_path),
        sample_rate=2e6,
        center=5e6,
        start_time="2020-01-01T01:00:00+01:00",
        device=device,
    )
    np.testing.assert_allclose(words["frequency_hz"], 5.2e6, atol=400)
    words = signals.on_whole_samples(words)
    assert str(words["toa_utc"][0]) == "2020-01-01T00:00:00.000050000"
    assert str(words["toa_utc"][2]) == "2020-01-01T00:00:05.000050000"
    assert (seen.gaps, seen.retunes) == (2, 1)


def test_an_offset_moves_the_start_time(tmp_path):
    source = gpudsp.iq_source(four_captures(tmp_path), offset=3010)
    assert (source.center(), source.start_time()) == (
        2e9,
        "2026-03-01T12:00:05.001510007Z",
    )


def test_many_captures(tmp_path, any_device):
    captures = [{"sample_start": 1000 * k, "frequency": 1e6 * k} for k in range(1500)]
    path = write_sigmf(tmp_path / "a", np.tile(PULSE, 1500), captures=captures)
    words, seen = extracted(tmp_path, path, device=any_device, **FIXED)
    np.testing.assert_array_equal(words["center_hz"], 1e6 * np.arange(1500))
    assert seen.retunes == 1499


def test_warnings(tmp_path):
    captures = [{"sample_start": 0}, {"sample_start": 5000}]
    path = write_sigmf(tmp_path / "a", PULSE, captures=captures, num_channels=2)
    assert [text[:19] for text in gpudsp.iq_source(path).warnings()] == [
        "the data is shorter",
        "the file has 2 chan",
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"datatype": "cf16_le"}, 'core:datatype is "cf16_le"'),
        ({"datatype": "ri16_le"}, "real channel"),
        ({"sample_rate": -1}, "core:sample_rate is -1"),
        ({"sample_rate": None}, "needs the sample rate"),
        ({"num_channels": 10**12}, "from 1 to 1024"),
        ({"captures": [{"sample_start": 5}, {"sample_start": 0}]}, "not in the order"),
        ({"captures": [{"sample_start": 0, "header_bytes": -6}]}, "header_bytes is -6"),
        ({"captures": [{"frequency": 1}]}, "no core:sample_start"),
        ({"captures": [{"sample_start": 0, "frequency": "1G"}]}, "or give the centre"),
    ],
)
def test_bad_metadata(change, cause, tmp_path):
    with pytest.raises(gpudsp.Error, match=cause):
        extracted(tmp_path, write_sigmf(tmp_path / "a", PULSE, **change))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not JSON"),
        ("[" * 100_000, "nested over"),
        ("[1]", "no global"),
        ('{"global": {}, "captures": [1]}', "no list of objects"),
        (json.dumps({"global": {"core:dataset": "../a"}}), "in the same folder"),
    ],
    ids=range(5),
)
def test_what_is_no_metadata(text, cause, tmp_path):
    (path := tmp_path / "a.sigmf-meta").write_text(text)
    with pytest.raises(gpudsp.FileError, match=cause):
        gpudsp.iq_source(path)


def test_settings_win_over_faulty_fields(tmp_path):
    captures = [{"sample_start": 0, "frequency": "1G", "datetime": "2026-02-30T00:00Z"}]
    path = write_sigmf(tmp_path / "a", PULSE, "iq", captures, sample_rate=0)
    source = gpudsp.iq_source(path, "cf32", sample_rate=1e6, center=5)
    assert (source.length(), source.center(), source.start_time()) == (1000, 5, None)
    assert "no ISO 8601 time" in source.warnings()[0]

    path.write_text("{")
    PULSE.tofile(tmp_path / "a.bin")
    assert gpudsp.iq_source(tmp_path / "a.bin", "cf32").length() == 1000


def test_times_in_milliseconds_show_only_longer_gaps(tmp_path):
    captures = [
        {"sample_start": start, "datetime": f"2026-03-01T12:00:00.{stamp}Z"}
        for start, stamp in [(0, "000"), (5120, "005"), (9900, "009"), (11_000, "013")]
    ]
    path = write_sigmf(tmp_path / "a", np.tile(PULSE, 12), captures=captures)
    words, seen = extracted(tmp_path, path, **FIXED)
    assert (seen.gaps, words["flags"].nonzero()[0].tolist(), len(words)) == (1, [11], 12)


def test_a_long_list_in_the_metadata(tmp_path):
    """Time that grew with its square would pass the test's limit."""
    path = write_sigmf(tmp_path / "a", PULSE, **{"gps:track": [{"t": 0}] * 1_500_000})
    assert gpudsp.iq_source(path).length() == 1000
