# SPDX-License-Identifier: GPL-3.0-or-later
"""Every failure is a typed error that names its cause, and never looks like success."""

import os
import subprocess
import sys
import textwrap

import pytest
from gnuradio import blocks, gpudsp

from qa_support import signals
from qa_support.flowgraphs import connected
from qa_support.signals import RATE


@pytest.fixture
def recording(tmp_path):
    signals.random_scene(200_000).tofile(tmp_path / "input.cf32")
    return tmp_path / "input.cf32"


def run_python(source, **environment):
    return subprocess.run(
        [sys.executable, "-c", textwrap.dedent(source)],
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        timeout=100,
        check=False,
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"sample_rate": None}, "needs the sample rate"),
        ({"sample_rate": 0}, "sample_rate is 0"),
        ({"sample_rate": float("nan")}, "sample_rate: cannot read 'nan'"),
        ({"sample_rate": "10m"}, "sample_rate: cannot read '10m'"),
        ({"center": "1,000"}, "center: cannot read"),
        ({"format": "cs12"}, "one of sc16q11, cs16"),
        ({"format": 3}, "one of sc16q11, cs16"),
        ({"threshold": 0}, "threshold is 0"),
        ({"threshold": -20}, "-20dBFS"),
        ({"threshold": "-20dB"}, "-20dBFS"),
        ({"threshold": "3dBm"}, "threshold: cannot read"),
        ({"hysteresis": -1}, "hysteresis is -1"),
        ({"hysteresis": 20}, "only below the noise floor"),
        ({"min_width": -1}, "min_width is -1"),
        ({"min_width": 1e-6}, "whole samples .* or a time"),
        ({"min_gap": "1s"}, "at most 4194304"),
        ({"min_width": 10, "max_width": 9}, "no pulse could pass"),
        ({"device": "gpu"}, "auto, cpu, cuda or cuda:N"),
        ({"device": "cuda:-1"}, "auto, cpu, cuda or cuda:N"),
        ({"treshold": 0.1}, "no parameter is named 'treshold'"),
    ],
)
def test_bad_parameters(settings, message):
    settings = {"sample_rate": RATE, **settings}
    with pytest.raises(gpudsp.ParameterError, match=message):
        gpudsp.pdw_extractor(**settings)
    with pytest.raises(ValueError, match=message):
        gpudsp.arrays.pdws(signals.noise(10), **settings)


def test_bad_parameters_of_single_blocks():
    with pytest.raises(
        gpudsp.ParameterError, match="min_width as a time needs the sample"
    ):
        gpudsp.pulse_detector(min_width="1us")
    with pytest.raises(gpudsp.ParameterError, match="such as 512 or 1024"):
        gpudsp.pulse_fft(RATE, spectrum_size=1000)
    with pytest.raises(gpudsp.ParameterError, match="needs the input's format"):
        gpudsp.iq_convert()


@pytest.mark.parametrize(("sent", "read"), [("sc16q11", "cs16"), ("cu8", "cs8")])
@pytest.mark.parametrize(
    ("make", "item_bytes"),
    [(gpudsp.iq_convert, 8), (gpudsp.pulse_detector, gpudsp.pulse_record_dtype.itemsize)],
)
def test_formats_of_one_size_are_not_confused(make, item_bytes, sent, read, recording):
    top_block = connected(
        gpudsp.iq_source(recording, sent), make(format=read), blocks.null_sink(item_bytes)
    )
    with pytest.raises(
        gpudsp.ParameterError, match=f"reads {read} but its source sends {sent}"
    ):
        gpudsp.run(top_block)


def test_a_gpu_that_is_not_there():
    with pytest.raises(gpudsp.DeviceError, match=r"cuda:99|no NVIDIA GPU|cannot use"):
        gpudsp.pulse_detector(device="cuda:99")


def test_auto_says_what_it_chose_and_why():
    result = run_python(
        "from gnuradio import gpudsp; print(gpudsp.pulse_detector().device())",
        CUDA_VISIBLE_DEVICES="",
    )
    assert result.stdout == "cpu\n"
    reason = "cannot use it" if len(gpudsp.devices()) > 1 else "no NVIDIA GPU found"
    assert "using cpu" in result.stderr
    assert reason in result.stderr


def test_a_full_disk_ends_an_endless_flowgraph(recording, any_device):
    extractor = gpudsp.pdw_extractor(RATE, output="/dev/full", device=any_device)
    top_block = connected(
        gpudsp.iq_source(recording, repeat=True, device=any_device), extractor
    )
    top_block.connect(blocks.null_source(8), blocks.throttle(8, 1e6), blocks.null_sink(8))
    with pytest.raises(
        gpudsp.FileError, match="No space left on device; free some space"
    ):
        gpudsp.run(top_block)
    assert isinstance(extractor.error(), OSError)


def test_a_file_that_shrinks_is_an_error_until_it_is_mended(recording, any_device):
    whole = recording.read_bytes()
    source = gpudsp.iq_source(recording, device=any_device)
    top_block = connected(source, blocks.null_sink(8))
    os.truncate(recording, 1000)
    top_block.run()
    assert "became shorter" in str(source.error())
    recording.write_bytes(whole)
    gpudsp.run(top_block)
    assert source.error() is None


def test_an_error_is_raised_only_by_its_own_flowgraph(recording):
    failing = gpudsp.pdw_extractor(RATE, recording=recording, output="/dev/full")
    connected(failing).run()
    gpudsp.run(connected(gpudsp.iq_source(recording), blocks.null_sink(8)))
    assert isinstance(failing.error(), gpudsp.FileError)


@pytest.mark.parametrize(("ending", "status"), [("", 1), ("extractor.error()", 0)])
def test_an_error_that_nobody_collects_fails_the_process(ending, status, recording):
    result = run_python(
        f"""
        from gnuradio import gpudsp, gr
        recording = {str(recording)!r}
        extractor = gpudsp.pdw_extractor(1e6, recording=recording, output="/dev/full")
        top_block = gr.top_block()
        top_block.connect(extractor)
        top_block.run()
        {ending}
        """
    )
    assert result.returncode == status
    assert ("No space left" in result.stderr) == bool(status)


def test_a_gpu_fault_in_mid_stream_ends_the_flowgraph(recording, gpu):
    pytest.importorskip("cupy")
    result = run_python(
        f"""
        import contextlib, os, cupy
        from gnuradio import blocks, gpudsp, gr
        source = gpudsp.iq_source({str(recording)!r}, repeat=True, device={gpu!r})
        top_block = gr.top_block()
        top_block.connect(source, gpudsp.pdw_extractor(1e6, output=os.devnull))
        top_block.connect(source, blocks.null_sink(8))
        trap = cupy.RawKernel('extern "C" __global__ void f() {{ __trap(); }}', "f")
        def fault():
            with contextlib.suppress(Exception):
                trap((1,), (1,), ())
        try:
            gpudsp.run(top_block, poll=fault)
        except gpudsp.DeviceError as error:
            print("caught:", error)
        """
    )
    assert "caught: " in result.stdout, result.stderr
    assert "use the device cpu" in result.stdout
    assert result.returncode == 0
