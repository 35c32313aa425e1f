# SPDX-License-Identifier: GPL-3.0-or-later
"""The bulk CSV reader takes plain files, and leaves all else to the other."""

import numpy as np
import pytest
from gnuradio import gpudsp
from gnuradio.gpudsp.pdw_files.plain_csv import read_plain_csv

from qa_support.flowgraphs import connected, stock_source
from qa_support.pictures import train

TEXT = (
    "start_sample,width_samples,toa_utc,emitter\n5,2,2026-03-01T12:00:00.000000007Z,3\n"
)


def test_it_reads_the_sinks_file_exactly(tmp_path):
    words = train(60_000, 1 / 3, np.random.default_rng(0).uniform(0, 1e9, 60_000))
    words["toa_utc"][::3] = "2026-03-01T12:00:00.5"
    words["modulation"][::5], words["emitter"][::2], words["flags"][::7] = 4, 9, 127
    gpudsp.run(connected(stock_source(tmp_path, words), gpudsp.pdw_sink(tmp_path / "a")))
    columns = read_plain_csv(tmp_path / "a")
    for name in words.dtype.names:
        np.testing.assert_array_equal(columns[name], words[name], err_msg=name)


def test_it_reads_what_pythons_csv_module_writes(tmp_path):
    (path := tmp_path / "a").write_bytes(
        b"start_sample,note,toa_s\r\n5,a b,0.5\r\n6,,\r\n"
    )
    columns = read_plain_csv(path)
    assert list(columns) == ["start_sample", "toa_s"]
    np.testing.assert_array_equal(columns["toa_s"], [0.5, np.nan])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("5,2", "1.2E+11,2"),
        ("5,2", ",2"),
        ("Z,3", "Z,3.5"),
        ("Z,3", "Z,3,4"),
        ("7Z", "7+01:00"),
        ("2026", "3026"),
        ("3\n", "3"),
        ("emitter", "toa_utc"),
    ],
)
def test_it_declines_a_changed_file(old, new, tmp_path):
    (path := tmp_path / "a").write_text(TEXT)
    assert read_plain_csv(path)["emitter"].tolist() == [3]
    path.write_text(TEXT.replace(old, new))
    assert read_plain_csv(path) is None
