# SPDX-License-Identifier: GPL-3.0-or-later
"""What a user hears of a kernel that is wrong."""

import os
import sys

import numpy as np
import pytest
from gnuradio import gpudsp
from gnuradio.gpudsp import _native
from gnuradio.gpudsp.arrays import kernel

from qa_support import commands
from qa_support.kernels import need_nvrtc

HEAD = "__global__ void f(const complex* x, complex* y"


def marked(text):
    """The source without its @, and that mark's line and column."""
    before = text.partition("@")[0].split("\n")
    return text.replace("@", ""), (len(before), len(before[-1]) + 1)


def assert_placed(make, text, cause=""):
    source, place = marked(text)
    with pytest.raises(gpudsp.CompileError, match=cause) as raised:
        make(source)
    assert (raised.value.line, raised.value.column) == place
    first, shown, caret = str(raised.value).splitlines()[-3:]
    assert first.startswith("source:{}:{}: ".format(*place))
    assert shown[4:] == source.split("\n")[place[0] - 1]
    assert len(caret) == 4 + place[1]


FOUND_BY_THE_COMPILER = [
    ("y = x * @gian", "gian"),
    ("p = x[-1] + x[-2]\n\ty = /* é */ x[-1] * p + @missing(p)", "missing"),
    (f"// one\n\n{HEAD})\n{{\n    y[0] = x[0] + @nothing;\n}}", "nothing"),
    (f"#define A \\\n 1\n__device__ int g() {{ return A + @b; }}\n{HEAD}) {{}}", "b"),
]


@pytest.mark.parametrize(("text", "cause"), FOUND_BY_THE_COMPILER)
def test_a_compile_error_has_the_users_line_and_column(text, cause, device):
    assert_placed(lambda source: gpudsp.kernel(source, device=device), text, cause)


@pytest.mark.parametrize(("text", "cause"), FOUND_BY_THE_COMPILER)
def test_so_has_nvrtcs_without_a_gpu(text, cause):
    need_nvrtc()
    assert_placed(
        lambda source: _native.analyze_kernels({"source": source}, "7.5"), text, cause
    )


@pytest.mark.parametrize(
    ("text", "settings", "cause"),
    [
        ("p = 1\n@y = x", {"outputs": "float y"}, "take real"),
        ("y = @(x + 1", {}, "not closed"),
        ("y = x[-1@)", {}, "matches no earlier"),
        ("y = x[@1]", {}, "yet to come"),
        ("y = x[@-d]", {"params": "int d = 1"}, "give lookback"),
        ("y = x + 0.9 * @y[-1]", {}, "its own earlier results"),
        ("y = @x", {"inputs": "complex x[4]"}, r"name one, as in x\[0, k\]"),
        ("p = @x", {}, "the output y gets no value"),
        ("y = x; @x * 2", {}, "goes nowhere"),
        ("y = x @# twice", {}, "a comment begins with //"),
        ("y = x @\u2212 1", {}, "beyond ASCII"),
        ("y @=", {}, "an expression must follow"),
        (f"{HEAD}, int @n) {{}}", {}, "'n' is none of count, first, x, y"),
        (f"{HEAD}, int @first) {{}}", {}, "outgrows 32 bits"),
        ("__global__ void f(const float* @x, complex* y) {}", {}, "not its port's"),
        (
            "__global__ void f(complex* y, const int* @x) {}",
            {"inputs": "float x"},
            "not its",
        ),
        ("__global__ void @f(const complex* x) {}", {}, "after the output 'y'"),
        ("@__global__ void f(const complex* x {", {}, "check its brackets"),
    ],
)
def test_mistakes_of_meaning_are_placed_too(text, settings, cause, device):
    assert_placed(lambda source: kernel(source, **settings, device=device), text, cause)


def test_a_list_counts_its_items_as_lines_and_a_file_is_named(device, tmp_path):
    with pytest.raises(gpudsp.CompileError, match="source:3:5: "):
        kernel(["x * 2", "x + 1", "x * oops"], device=device)
    (tmp_path / "own.cu").write_bytes(b"\xef\xbb\xbfp = x\r\ny = oops\r\n")
    with pytest.raises(gpudsp.CompileError, match=r"own\.cu:2:5: "):
        kernel(tmp_path / "own.cu", device=device)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"source": " // nothing"}, "has no code"),
        ({"source": "y = x".encode("utf-16").decode("latin-1")}, "UTF-16|null"),
        ({"source": "x" + " " * (5 << 20)}, "limit of 4 MiB"),
        ({"source": ["x"] * 1001}, "over 1000"),
        ({"source": "kernels/own.cu"}, "give it as file"),
        ({"source": f"{HEAD}) {{}}", "params": "count = 1"}, "rename the port"),
        ({"file": "own.cu"}, "both source and file"),
        ({"inputs": "x"}, "inputs: cannot read 'x'"),
        ({"inputs": ""}, "inputs: there are 0 ports"),
        ({"outputs": "cfloat y"}, "outputs: 'cfloat' is no type"),
        ({"outputs": "complex y[0]"}, "has 0 elements"),
        ({"outputs": "complex y[1e9]"}, "give 1 to 524288"),
        ({"outputs": "complex x"}, "two ports or params are named 'x'"),
        ({"outputs": "complex 2y"}, "cannot name a port"),
        ({"source": "y = x; z = x", "outputs": "complex y, complex z[2]"}, "same length"),
        ({"params": {"taps": [1, 2]}}, "params: cannot read '2'"),
        ({"params": {"gain": "loud"}}, "params: gain: cannot read 'loud'"),
        ({"source": "x[-40000000]"}, "limit of 256 MiB"),
        ({"threads": 64}, "threads is for a __global__ function"),
        ({"source": f"{HEAD}) {{}}", "threads": (64, 32)}, "at most 1024"),
        ({"source": f"{HEAD}) {{}}", "threads": 0}, "threads is 0"),
        ({"source": f"{HEAD}) {{}}", "blocks": 2, "items_per_block": 1}, "both set"),
    ],
)
def test_bad_settings(settings, cause):
    with pytest.raises(gpudsp.ParameterError, match=cause):
        gpudsp.kernel(**{"source": "x", **settings}, device="cpu")


def test_files_that_are_no_source(tmp_path):
    for path, cause in (
        (tmp_path / "absent.cu", "No such file"),
        (tmp_path, "directory"),
    ):
        with pytest.raises(gpudsp.FileError, match=cause):
            gpudsp.kernel(path, device="cpu")
    with pytest.raises(gpudsp.ParameterError, match="4 MiB"):
        gpudsp.kernel(file="/dev/zero", device="cpu")


def test_damaged_source_crashes_nothing(monkeypatch):
    monkeypatch.setenv("CXX", "/bin/false")  # so that only our own reading is tried
    rng = np.random.default_rng(1)
    pieces = [
        *"()[]{};,=#\"'\\\n-<>x1y",
        "/*",
        "//",
        "__global__",
        "__launch_bounds__",
        "namespace",
        "#include",
        "extern",
        "__shared__",
    ]
    for whole in (
        "p = x[-1, k];\nfloat q = 2j\ny = (p + q)",
        f"{HEAD}, int count) {{ y[0] = 1; }}",
    ):
        for _ in range(400):
            source = whole
            for place in rng.integers(0, len(whole), rng.integers(1, 4)):
                source = (
                    source[:place]
                    + rng.choice(pieces)
                    + source[place + rng.choice([0, 1, 5, 99]) :]
                )
            with pytest.raises(gpudsp.ParameterError):
                kernel(source, device="cpu")


def test_a_missing_compiler_is_named(monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    with pytest.raises(gpudsp.DeviceError, match="'no-such-compiler' cannot be run"):
        kernel("x", device="cpu")


FAULTS = {
    "y[1LL << 40] = 1;": "illegal memory access",
    "assert(first < 0);": "assert",
    "__trap();": "trap|launch failure|illegal instruction",
}
RUN_TO_ITS_END = """
import sys
from gnuradio import blocks, gpudsp, gr
source, device, how = sys.argv[1:]
graph = gr.top_block()
chain = blocks.null_source(8), gpudsp.kernel(source, device=device), blocks.null_sink(8)
graph.connect(*chain)
try:
    graph.run() if how == "as GRC does" else gpudsp.run(graph)
except gpudsp.DeviceError as error:
    sys.exit(f"caught {error}")
"""


@pytest.mark.parametrize(("code", "cause"), FAULTS.items())
@pytest.mark.parametrize("how", ["by gpudsp.run", "as GRC does"])
def test_a_fault_ends_an_endless_flowgraph_with_an_error(code, cause, how, device):
    """In a process of its own, since a GPU stays failed."""
    once = "if (first > 0 && threadIdx.x + blockIdx.x == 0)"
    source = f"{HEAD}, long long first) {{ {once} {code} }}"
    result = commands.run(
        sys.executable, "-c", RUN_TO_ITS_END, source, device, how, timeout=60
    )
    assert result.returncode == 1
    said = result.stderr.partition(
        "error in kernel" if how == "as GRC does" else "caught"
    )[2]
    assert any(words in said for words in cause.split("|")), result.stderr


@pytest.mark.parametrize("host", ["cpu", "emulated"])
def test_a_process_goes_on_after_faults_on_the_cpu(host):
    deep = "int down(volatile int* n) { volatile int a[999] = {}; return down(a) + *n; }"
    for source, cause in (
        ("1000 / x", "divided a whole number by zero"),
        (
            f"{deep} __global__ void f(int* x, int* y) {{ *y = down(x); }}",
            "illegal memory",
        ),
    ):
        own = kernel(source, "int x", "int y", device=host)
        for _ in range(2):
            with pytest.raises(gpudsp.DeviceError, match=cause):
                own(np.zeros(1, np.int32))
    assert kernel("1000 / x", "int x", "int y", device=host)(np.int32([8])) == 125


def test_a_fault_outside_a_kernel_still_kills():
    code = (
        "import ctypes; from gnuradio import gpudsp;"
        "gpudsp.arrays.kernel('x', device='cpu')([1]); ctypes.string_at(8)"
    )
    result = commands.run(
        sys.executable, "-X", "faulthandler", "-c", code, env=os.environ
    )
    assert result.returncode == -11
    assert "Segmentation fault" in result.stderr
