# SPDX-License-Identifier: GPL-3.0-or-later
"""Edges between blocks on different devices."""

import itertools

import numpy as np
import pytest
from gnuradio import gpudsp

from qa_support.flowgraphs import Capture, connected
from qa_support.signals import assert_same_pdws, encode, random_scene

PAIRS = [
    pair
    for pair in itertools.permutations(["cpu", "emulated", "emulated:1", "cuda:0"], 2)
    if "emulated:1" not in pair or "emulated" in pair
]


@pytest.fixture(
    params=PAIRS,
    ids=lambda pair: "-to-".join(pair).replace("cpu", "host").replace("emulated", "mock"),
)
def in_turn(request):
    """Each block that asks gets the other device."""
    if "cuda:0" in request.param:
        request.getfixturevalue("gpu")
    return itertools.cycle(request.param)


def test_every_edge_of_a_chain_crosses(in_turn, tmp_path):
    path = tmp_path / "scene.cs16"
    encode(random_scene(700_000), "cs16").tofile(path)

    def pdws(devices):
        framing = {"fft_size": 256}
        chain = [
            gpudsp.iq_source(path, sample_rate=1e6, center=2e9, device=next(devices)),
            gpudsp.iq_convert("cs16", device=next(devices)),
            gpudsp.stft(**framing, device=next(devices)),
            gpudsp.kernel(
                "x * 0.5", "complex x[256]", "complex y[256]", device=next(devices)
            ),
            gpudsp.istft(**framing, device=next(devices)),
            gpudsp.pulse_detector(threshold=0.05, device=next(devices)),
            gpudsp.pulse_fft(1e6, device=next(devices)),
        ]
        sink = Capture(tmp_path, gpudsp.pdw_dtype)
        top_block = connected(*chain, sink)
        top_block.connect((chain[-2], 1), (chain[-1], 1))
        gpudsp.run(top_block)
        return sink.data(), [block.device() for block in chain]

    found, devices = pdws(in_turn)
    assert len(set(devices)) == 2
    assert set(found["center_hz"]) == {2e9}
    assert_same_pdws(found, pdws(itertools.repeat("cpu"))[0])


def test_one_output_feeds_both_devices(in_turn, tmp_path):
    home, away = next(in_turn), next(in_turn)
    source = gpudsp.pulse_source(duration=0.3, device=home)
    near, far = (
        gpudsp.separator(fft_size=64, kernel=3, device=own) for own in (home, away)
    )
    difference, sink = (
        gpudsp.kernel("abs(a - b)", "complex a, complex b", "float y", device=away),
        Capture(tmp_path, "f"),
    )
    top_block = connected(source, near, difference, sink)
    top_block.connect(source, far, (difference, 1))
    gpudsp.run(top_block)
    assert len(sink.data()) == 3_000_000
    assert np.max(sink.data()) < 1e-4
    assert near.transfers().to_device == 0


def test_every_block_takes_a_gpus_number(gpu, tmp_path):
    (tmp_path / "empty.cf32").touch()
    needs = {
        "iq_source": [tmp_path / "empty.cf32"],
        "iq_convert": ["cs8"],
        "kernel": ["x"],
        "pulse_fft": [1e6],
        "pdw_extractor": [1e6],
    }
    count = len(gpudsp.devices()) - 1
    for name in gpudsp.__all__:
        block = getattr(gpudsp, name)
        if "device" in [row.name for row in getattr(block, "parameters", list)()]:
            made = block(*needs.get(name, []), device=f"cuda:{count - 1}")
            assert made.device() == f"cuda:{count - 1}"
            with pytest.raises(gpudsp.DeviceError, match=f"no device cuda:{count}"):
                block(*needs.get(name, []), device=f"cuda:{count}")
