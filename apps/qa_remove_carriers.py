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
        *(
            (width, {"train": width, "coherent": True}, "cf32")
            for width in (20, 100, 2000)
        ),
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
    has_parted_lines = scene == {"train": 20, "coherent": True}
    assert np.median(found["amplitude"]) == pytest.approx(
        signals.at_snr(20) * headroom, rel=0.1 if has_parted_lines else 0.05
    )


@pytest.mark.parametrize("name", ["cs8", "cu8", "sc16q11", "cf32"])
@pytest.mark.parametrize("noise_steps", [0.2, 0.3, 0.4, 0.6])
def test_noise_below_the_converters_step_makes_no_pulses(
    noise_steps, name, tmp_path, device
):
    step, starts = (
        1 / 2048 if name == "sc16q11" else 1 / 128,
        np.arange(1000, 398_000, 5000),
    )
    signal = signals.noise(400_000, rms=noise_steps * step)
    for start in starts:
        signal[start : start + 200] += signals.tone(200, 0.11, 40 * step)
    if name == "cf32":
        signal = signals.decode(signals.encode(signal, "cs8"), "cs8")
    signal += (0.5 + 0.5j) * step * (name == "cu8")  # which has no code for zero
    signals.encode(signal, name).tofile(path := tmp_path / f"quiet.{name}")
    flags = ["--rate=1M", "--remove-carriers", "--device", device]
    result = run(
        "gpudsp", "pdw", path, *flags, *["--min-floor=-45dBFS"] * (name == "cf32")
    )
    np.testing.assert_allclose(parse_csv(result.stdout)["start_sample"], starts, atol=2)


def test_without_it_the_carriers_hide_them(tmp_path):
    signal, starts = under_carriers(300_000, 0)
    signal.tofile(tmp_path / "scene.cf32")
    found = parse_csv(run("gpudsp", "pdw", tmp_path / "scene.cf32", "--rate=1M").stdout)
    assert not set(found["start_sample"]) & set(starts)
