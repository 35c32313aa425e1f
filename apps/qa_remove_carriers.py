# SPDX-License-Identifier: GPL-3.0-or-later
"""gpudsp pdw --remove-carriers finds the pulses under steady carriers."""

import numpy as np
import pytest

from qa_support import signals
from qa_support.commands import run
from qa_support.flowgraphs import parse_csv
from qa_support.spectral import under_carriers


@pytest.mark.parametrize(
    ("seed", "scene", "name"),
    [
        (0, {}, "cf32"),
        (1, {}, "cs16"),
        *((width, {"train": width}, "cf32") for width in (20, 100, 2000)),
        *((5, {"spacing": gap}, "cf32") for gap in (0.0005, 0.002, 0.005, 0.006, 0.01)),
        (6, {"above_db": 54}, "cf32"),
    ],
)
def test_pulses_come_out_true(seed, scene, name, tmp_path, device):
    signal, starts = under_carriers(1_500_000, seed, **scene)
    path, headroom = tmp_path / f"scene.{name}", np.float32(0.25)
    signals.encode(signal * headroom, name).tofile(path)
    result = run(
        "gpudsp", "pdw", path, "--rate=1M", "--remove-carriers", "--device", device
    )
    found = parse_csv(result.stdout)
    nearest = np.abs(found["start_sample"] - starts[:, None]).argmin(1)
    true = np.abs(found["start_sample"][nearest] - starts) <= 2
    assert true.mean() >= 0.99
    assert len(found) - true.sum() < 0.01 * len(starts)
    assert found["start_sample"][0] == pytest.approx(starts[0], abs=2)
    assert np.median(found["amplitude"]) == pytest.approx(
        signals.at_snr(20) * headroom, rel=0.05
    )


def test_without_it_the_carriers_hide_them(tmp_path):
    signal, starts = under_carriers(300_000, 0)
    signal.tofile(tmp_path / "scene.cf32")
    found = parse_csv(run("gpudsp", "pdw", tmp_path / "scene.cf32", "--rate=1M").stdout)
    assert not set(found["start_sample"]) & set(starts)
