# SPDX-License-Identifier: GPL-3.0-or-later
"""Element-wise expressions, against NumPy."""

import numpy as np
import pytest
from gnuradio import gpudsp

from qa_support.kernels import assert_close, delayed, kernel
from qa_support.signals import noise

X = noise(5003, rms=1)
N = np.arange(len(X))

COMPLEX = {
    "x * 2 + 1j - 0.5": X * 2 + 1j - 0.5,
    "2 / (x + 9) + x / 3 - conj(x) * x": 2 / (X + 9) + X / 3 - X.conj() * X,
    "x * expj(0.3 * n)": X * np.exp(0.3j * N),
    "expj(0.1 * (n + 1000000000000))": np.exp(1j * (0.1 * (N + 10**12))),
    "exp(x) + log(x) + sqrt(x) + pow(x, 3)": np.exp(X) + np.log(X) + np.sqrt(X) + X**3,
    "(x.re > 0 ? 1j : 0) + 2j * 2j * x + x / 1j - (1 - 1j) / 2": 1j * (X.real > 0)
    - 4 * X
    - 1j * X
    - 0.5
    + 0.5j,
    "polar(x.re, x.im)": X.real * np.exp(1j * X.imag),
    "abs(x) > 1 ? x : 0": np.where(abs(X) > 1, X, 0),
    "x - x[-1] + 2 * x[-300] + x[0]": 2 * X - delayed(X, 1) + 2 * delayed(X, 300),
}
REAL = {
    "arg(x) + db(x) + norm(x)": np.angle(X) + 20 * np.log10(abs(X)) + abs(X) ** 2,
    "max(real(x), 0) + min(1, imag(x))": X.real.clip(0) + X.imag.clip(None, 1),
    "clamp(x.re, -0.5, 1) + abs(x.im)": X.real.clip(-0.5, 1) + abs(X.imag),
    "sin(x.re) * cos(x.im) + exp(x.re) + tanh(x.im)": np.sin(X.real) * np.cos(X.imag)
    + np.exp(X.real)
    + np.tanh(X.imag),
    "sqrt(2) + log10(n + 1) + pow(-1, n) + floor(n / 10) + sin(n)": 2**0.5
    + np.log10(N + 1)
    + (-1) ** N
    + N // 10
    + np.sin(N),
    "pow(abs(x), 0.5) + fmax(x.re, 0.5) + fmod(n, 9)": abs(X) ** 0.5
    + X.real.clip(0.5)
    + N % 9,
    "n % 7 + sqrt(2.0) * pi": N % 7 + np.sqrt(2) * np.pi,
}


def all_at_once(cases, type_name):
    source = [f"y{number} = {text}" for number, text in enumerate(cases)]
    outputs = [f"{type_name} y{number}" for number in range(len(cases))]
    return {"source": source, "outputs": outputs}


@pytest.mark.parametrize(
    ("cases", "type_name"),
    [(COMPLEX, "complex"), (REAL, "float")],
    ids=["complex", "real"],
)
def test_functions_and_operators(cases, type_name, device):
    results = kernel(**all_at_once(cases, type_name), device=device)(X)
    for found, (text, expected) in zip(results, cases.items(), strict=True):
        np.testing.assert_allclose(found, expected, rtol=3e-5, atol=3e-5, err_msg=text)


def test_a_phase_stays_exact_late_in_a_stream(device):
    late = [
        "m = n + 1000000000",
        "a = exp(2j * pi * f * m)",
        "b = expj(2 * pi * single * m) * expj(single * m) * expj(-m * single)",
        "c = exp(turn * m * 2 * pi)",
        "d = exp(complex(0, 2 * pi * f * m))",
        "e = exp(-(1j / -8 * m + 0) * pi * 2) * x / x",
    ]
    params = {"f": 0.125, "float single": 0.125, "turn": 0.125j}
    own = kernel(
        late,
        outputs=[f"complex {name}" for name in "abcde"],
        params=params,
        device=device,
    )
    for found in own(X):
        assert_close(found, np.exp(0.25j * np.pi * N))


def test_a_list_fused_equals_its_steps_apart(device):
    steps = ["x + 1", "x - x[-2] * 0.5", "-x * x[-3]"]
    apart = X
    for step in steps:
        apart = kernel(step, device=device)(apart)
    first = X + 1
    second = first - delayed(first, 2) * 0.5
    assert_close(apart, -second * delayed(second, 3))
    assert_close(kernel(steps, device=device)(X), apart)


def test_lines_comments_and_names_of_ones_own(device):
    source = """// a comment; with x[5] in it
        p = norm(x)  /* the power */
        const double k = p
            + 1; int n = 2.6
        y = x *
            k * n
    """
    assert_close(kernel(source, device=device)(X), X * (abs(X) ** 2 + 1) * 2)


def test_a_long_web_of_values_compiles_in_linear_time(device):
    source = ["a0 = x", "a1 = x"] + [
        f"a{n} = (a{n - 1} + a{n - 2}) / 2" for n in range(2, 60)
    ]
    assert_close(kernel([*source, "y = a59"], device=device)(X), X)


def test_vectors_bins_and_other_lengths(any_device):
    frames, gains, table = (
        X[:5000].reshape(-1, 10),
        X.real[:500],
        X.imag[:1500].reshape(-1, 3),
    )
    own = kernel(
        ["d = x[0, k + 1] - x[-1]", "y = g * d + k + d[-1, 0] + t[0, k % 4] + g[-1]"],
        "complex x[10], float g, float t[3]",
        "complex y[10]",
        device=any_device,
    )
    d = np.pad(frames[:, 1:], ((0, 0), (0, 1))) - delayed(frames, 1)
    looked_up = np.pad(table, ((0, 0), (0, 1)))[:, np.arange(10) % 4]
    expected = gains[:, None] * d + np.arange(10) + delayed(d, 1)[:, :1] + looked_up
    assert_close(own(frames, gains, table), expected + delayed(gains, 1)[:, None])


def test_whole_types_round_and_saturate(device):
    names = {
        "byte": "uint8",
        "char": "int8",
        "short": "int16",
        "int": "int32",
        "long": "int64",
    }
    own = kernel(
        [f"y_{name} = x" for name in names],
        "float x",
        [f"{name} y_{name}" for name in names],
        device=device,
    )
    results = own(np.array([0.5, 1.5, -2.6, 1e30, -np.inf, np.nan], "f"))
    for found, dtype in zip(results, names.values(), strict=True):
        limits = np.iinfo(dtype)
        assert found.dtype == dtype
        assert found.tolist() == [0, 2, max(-3, limits.min), limits.max, limits.min, 0]


def test_params_of_each_type_and_for_one_call(device):
    own = kernel(
        "x * gain * turn + (n >> shift) + on + small",
        params={
            "gain": 1,
            "turn": 1e-1 - 2e-3j,
            "int shift": 2,
            "byte on": True,
            "float small": 0.25,
        },
        device=device,
    )
    assert_close(own(X), X * (0.1 - 0.002j) + (N >> 2) + 1.25)
    assert_close(
        own(X, gain=np.float32(0.5), turn=-1j, shift=0, on=0), X * -0.5j + N + 0.25
    )
    assert_close(own(X[:1]), X[:1] * (0.1 - 0.002j) + 1.25)
    for changes, cause in (
        ({"gian": 1}, "no param 'gian'; it has gain, on, shift"),
        ({"gain": 1j}, "gain: 1j is complex"),
        ({"shift": 0.5}, "shift: cannot read '0.5'"),
        ({"on": 256}, "holds 0 to 255"),
        ({"gain": None}, "gain: cannot read"),
    ):
        with pytest.raises(gpudsp.ParameterError, match=cause.partition(";")[0]):
            own(X, **changes)


def test_an_index_from_a_param_is_held_to_lookback(any_device):
    own = kernel("x[-delay]", params={"int delay": 0}, lookback=40, device=any_device)
    for delay in (0, 7, 40):
        assert_close(own(X, delay=delay), delayed(X, delay))
    for delay in (41, -1):
        with pytest.raises(gpudsp.ParameterError, match="reached past lookback"):
            own(X, delay=delay)
    assert_close(own(X, delay=1), delayed(X, 1))


def test_every_length_and_a_long_array(any_device):
    own = kernel("x + x[-1500] + n", "int x", "int y", device=any_device)
    for length in (0, 1, 1499, 1500, 1537, 2047, 2048, 2049, 4096, 7_000_001):
        x = np.random.default_rng(length).integers(0, 1000, length, np.int32)
        assert np.array_equal(own(x), x + delayed(x, 1500) + np.arange(length))


def test_arrays_are_converted_only_without_loss_of_kind(device):
    own = kernel("x * 2", "float x", "float y", device=device)
    assert own([[1, 2], [3, 4]]).tolist() == [[2, 4], [6, 8]]
    assert own(np.arange(6.0).reshape(2, 3).T).tolist() == [[0, 6], [2, 8], [4, 10]]
    with pytest.raises(gpudsp.ParameterError, match="cannot hold the array's complex64"):
        own(X)
    with pytest.raises(TypeError, match="an array for each of x; got 2"):
        own(X.real, X.real)
    pair = kernel("x + w", "complex x[2], complex w", "complex y[2]", device=device)
    with pytest.raises(gpudsp.ParameterError, match="on the last axis"):
        pair(X, X)
    with pytest.raises(gpudsp.ParameterError, match="make them the same"):
        pair(X[:4].reshape(2, 2), X)


@pytest.mark.parametrize("library", ["cupy", "torch"])
@pytest.mark.parametrize("where", ["auto", "cpu"])
def test_arrays_on_the_gpu_stay_there(library, where, gpu):
    module = pytest.importorskip(library)
    given = module.asarray(X) if library == "cupy" else module.from_numpy(X).cuda()
    result = kernel("x - x[-1]", device=where)((given * 2)[1:])
    assert type(result) is type(given)
    assert result.device == given.device
    found = result.get() if library == "cupy" else result.cpu().numpy()
    assert_close(found, 2 * (X[1:] - delayed(X[1:], 1)))
