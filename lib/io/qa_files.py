# SPDX-License-Identifier: GPL-3.0-or-later
"""Raw recordings in, and CSV out."""

import gc
import os
import resource
import tempfile

import numpy as np
import pytest
from gnuradio import blocks, gpudsp

from qa_support import signals
from qa_support.flowgraphs import Capture, connected, parse_csv, stock_source

HEADER = (
    "start_sample,width_samples,toa_s,width_s,pri_s,frequency_hz,bandwidth_hz,amplitude,"
    "power_dbfs,snr_db,center_hz,toa_utc,sample_rate_hz,toa_offset_samples,rise_s,"
    "fall_s,top_dbfs,power_dbm,overshoot_pct,droop_pct,chirp_rate_hz_s,modulation,chips,"
    "emitter,emitter_pri_s,flags\n"
)


def converted(folder, source, device, limit=None):
    sink = Capture(folder, np.complex64)
    head = [blocks.head(8, limit)] if limit else []
    gpudsp.run(
        connected(source, gpudsp.iq_convert(source.format(), device=device), *head, sink)
    )
    return sink.data()


@pytest.mark.parametrize("name", signals.FORMATS)
def test_every_format_by_its_extension(name, tmp_path, any_device):
    stored = signals.encode(signals.noise(1_300_001, rms=0.7), name)
    stored.tofile(path := tmp_path / f"capture.{name.upper()}")
    source = gpudsp.iq_source(path, device=any_device)
    assert (source.format(), source.length()) == (name, 1_300_001)
    received = converted(tmp_path, source, any_device)
    np.testing.assert_array_equal(received, signals.decode(stored, name))


@pytest.mark.parametrize(
    ("given", "meant"), [("ci16_le", "cs16"), ("ci8", "cs8"), ("cf32_le", "cf32")]
)
def test_sigmf_names_and_a_format_that_overrides_the_extension(given, meant, tmp_path):
    (tmp_path / "a.cu8").touch()
    assert gpudsp.iq_source(tmp_path / "a.cu8", given).format() == meant


@pytest.mark.parametrize(
    ("offset", "count"), [(0, 0), (7, None), (7, 100), (990, 100), (1000, None)]
)
def test_offset_and_count(offset, count, tmp_path, any_device):
    (signal := signals.noise(1000)).tofile(tmp_path / "a.cf32")
    source = gpudsp.iq_source(
        tmp_path / "a.cf32", offset=offset, count=count, device=any_device
    )
    np.testing.assert_array_equal(
        converted(tmp_path, source, any_device), signal[offset:][:count]
    )


@pytest.mark.parametrize("count", [0, 1, 333, 400_001])
def test_repeat(count, tmp_path, any_device):
    (signal := signals.noise(500_000)).tofile(tmp_path / "a.cf32")
    source = gpudsp.iq_source(
        tmp_path / "a.cf32", offset=5, count=count, repeat=True, device=any_device
    )
    expected = np.resize(signal[5 : 5 + count], 1_500_000 if count else 0)
    np.testing.assert_array_equal(
        converted(tmp_path, source, any_device, 1_500_000), expected
    )


def test_a_trailing_partial_sample_is_reported_and_left_out(tmp_path, any_device):
    signal = signals.noise(1000)
    (tmp_path / "a.cf32").write_bytes(signal.tobytes() + b"abc")
    source = gpudsp.iq_source(tmp_path / "a.cf32", device=any_device)
    assert source.trailing_bytes() == 3
    np.testing.assert_array_equal(converted(tmp_path, source, any_device), signal)


def test_files_that_cannot_be_played(tmp_path):
    os.mkfifo(tmp_path / "pipe.cs8")
    (tmp_path / "a.bin").write_bytes(bytes(20))
    for name, message in [
        ("absent.cs8", "absent.cs8': No such file or directory; check the path"),
        ("pipe.cs8", "a pipe"),
        (".", "a folder"),
        (os.fsdecode(b"\xff.cs8"), "No such file"),
    ]:
        with pytest.raises(gpudsp.FileError, match=message):
            gpudsp.iq_source(tmp_path / name)
    with pytest.raises(gpudsp.ParameterError, match="does not say how its samples"):
        gpudsp.iq_source(tmp_path / "a.bin")
    with pytest.raises(gpudsp.ParameterError, match="holds only 10 samples"):
        gpudsp.iq_source(tmp_path / "a.bin", "cs8", offset=11)
    with pytest.raises(gpudsp.FileError, match="cannot write"):
        gpudsp.pdw_sink(tmp_path / "absent" / "out.csv")


def sample_words():
    words = np.zeros(2, gpudsp.pdw_dtype)
    utc, unknown = "2026-03-01T12:00:00.000000007", (np.nan,) * 7
    first = (
        2**40,
        12,
        0.1,
        1.2e-6,
        np.nan,
        1000000000.25,
        1e5,
        0.5,
        -6.02,
        np.nan,
        1e9,
        utc,
    )
    shape = -0.25, 3e-7, 4e-7, -6, -30.5, 0, 2.5
    words[0] = (*first, 1e7, *shape, np.nan, 3, 13, 2, 0.001, 3)
    second = 7, 1, 1 / 3, 1e-7, 0.25, np.nan, np.nan, 0.1, -20, 3.5, 0, "NaT"
    words[1] = (*second, 1e7, *unknown, np.nan, 0, 0, 0, np.nan, 0)
    return words


def test_csv_text(tmp_path):
    (tmp_path / "out.csv").write_text("an older and longer file\n" * 99)
    sink = gpudsp.pdw_sink(tmp_path / "out.csv")
    gpudsp.run(connected(stock_source(tmp_path, sample_words()), sink))
    assert (tmp_path / "out.csv").read_text() == HEADER + (
        "1099511627776,12,0.1,1.2e-06,,1000000000.25,100000,0.5,-6.02,,1000000000,"
        "2026-03-01T12:00:00.000000007Z,10000000,-0.25,3e-07,4e-07,-6,-30.5,0,2.5,"
        ",phase_coded,13,2,0.001,clipped|truncated\n"
        "7,1,0.3333333333333333,1e-07,0.25,,,0.1,-20,3.5,0,,10000000,,,,,,,,,,,,,\n"
    )


def test_the_sink_keeps_an_old_file_until_it_starts_and_appends_on_a_restart(tmp_path):
    (path := tmp_path / "out.csv").write_text("old")
    source = stock_source(tmp_path, sample_words())
    top_block = connected(source, gpudsp.pdw_sink(path))
    assert path.read_text() == "old"
    gpudsp.run(top_block)
    source.seek(0, os.SEEK_SET)
    gpudsp.run(top_block)
    assert parse_csv(path.read_text())["start_sample"].tolist() == [2**40, 7] * 2


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_the_output_may_not_be_the_input(link, tmp_path):
    (signal := signals.noise(1000)).tofile(path := tmp_path / "a.cf32")
    link(path, alias := tmp_path / "alias.csv")
    with pytest.raises(gpudsp.ParameterError, match="also an input"):
        gpudsp.pdw_extractor(1e6, recording=path, output=alias)

    made_first = gpudsp.pdw_extractor(1e6, output=alias)
    with pytest.raises(gpudsp.ParameterError, match="also an input"):
        gpudsp.run(connected(gpudsp.iq_source(path), made_first))
    assert path.read_bytes() == signal.tobytes()


def test_the_output_may_not_be_a_stock_sources_input(tmp_path):
    made_first = gpudsp.pdw_extractor(1e6, output=tmp_path / "stock_input")
    source = stock_source(tmp_path, signal := signals.noise(1000))
    with pytest.raises(gpudsp.ParameterError, match="also an input"):
        gpudsp.run(connected(source, made_first))
    assert (tmp_path / "stock_input").read_bytes() == signal.tobytes()


def test_an_output_that_cannot_be_told_from_an_input_is_kept(tmp_path):
    (path := tmp_path / "old.csv").write_text("earlier results")
    gc.collect()  # or an earlier test's files could close meanwhile
    os.close(first_free := os.open(path, os.O_RDONLY))
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    # The output takes the last descriptor, so none is left to list the others with.
    resource.setrlimit(resource.RLIMIT_NOFILE, (first_free + 1, limits[1]))
    try:
        with pytest.raises(gpudsp.FileError, match=r"cannot tell.*Too many open files"):
            gpudsp.pdw_sink(path)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert path.read_text() == "earlier results"


def test_the_output_may_be_an_open_temporary_file(tmp_path):
    with tempfile.NamedTemporaryFile("w+", dir=tmp_path) as output:
        extractor = gpudsp.pdw_extractor(1e6, output=output.name)
        gpudsp.run(connected(stock_source(tmp_path, signals.noise(1000)), extractor))
        assert output.read() == HEADER
