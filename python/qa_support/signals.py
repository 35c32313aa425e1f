# SPDX-License-Identifier: GPL-3.0-or-later
"""Test signals and plain NumPy references. Frequencies are in cycles a sample."""

import numpy as np

RATE = 10e6
NOISE = 0.01  # RMS magnitude, so the floor is at -40 dBFS
FIXED = {"threshold": 0.1, "min_width": 10}

# Stored type, zero and full scale.
FORMATS = {
    "sc16q11": (np.int16, 0, 2048),
    "cs16": (np.int16, 0, 32768),
    "cs8": (np.int8, 0, 128),
    "cu8": (np.uint8, 127.5, 127.5),
    "cf32": (np.float32, 0, 1),
}
BARKER_13 = np.array([1, 1, 1, 1, 1, -1, -1, 1, 1, -1, 1, -1, 1])


def noise(count, seed=0, rms=NOISE):
    parts = np.random.default_rng(seed).standard_normal(2 * count, np.float32)
    parts *= np.float32(rms / np.sqrt(2))
    return parts.view(np.complex64)


def at_snr(db):
    return NOISE * 10 ** (db / 20)


def tone(width, frequency=0.1, amplitude=0.5):
    return amplitude * np.exp(2j * np.pi * frequency * np.arange(width))


def chirp(width, centre, sweep, amplitude=0.5):
    time = np.arange(width) - (width - 1) / 2
    return amplitude * np.exp(2j * np.pi * (centre * time + sweep / width / 2 * time**2))


def scene(count, pulses, seed=0, rms=NOISE):
    """Noise with each (start, samples) of `pulses` added."""
    signal = noise(count, seed, rms)
    for start, samples in pulses:
        signal[start : start + len(samples)] += samples[: count - start]
    return signal


def random_scene(count, seed=0, widths=(10, 400), gaps=(20, 2000)):
    rng, pulses, start = np.random.default_rng(seed), [], 100
    while start < count - widths[1] - 100:
        width = rng.integers(widths[0], widths[1] + 1)
        pulses.append(
            (start, tone(width, rng.uniform(-0.45, 0.45), rng.uniform(0.2, 0.9)))
        )
        start += width + rng.integers(*gaps)
    return scene(count, pulses, seed)


def encode(signal, name):
    kind, zero, scale = FORMATS[name]
    parts = signal.view(np.float32) * np.float32(scale) + np.float32(zero)
    if kind is not np.float32:
        parts = np.clip(np.rint(parts), np.iinfo(kind).min, np.iinfo(kind).max)
    return parts.astype(kind)


def decode(parts, name):
    _, zero, scale = FORMATS[name]
    floats = (parts.astype(np.float32) - np.float32(zero)) / np.float32(scale)
    return floats.view(np.complex64)


def runs(signal, on=0.1, off=None, min_width=10, max_width=np.inf, min_gap=0):
    """Start and width of each pulse, found one sample at a time."""
    found, inside = [], False
    for index, magnitude in enumerate(np.abs(signal.astype(np.complex128)).tolist()):
        was_inside, inside = inside, magnitude >= (off if inside and off else on)
        if inside and not was_inside and not (found and index - found[-1][1] < min_gap):
            found.append([index, index])
        if inside:
            found[-1][1] = index + 1
    return [(a, b - a) for a, b in found if min_width <= b - a <= max_width]


def spans(words):
    return list(
        zip(words["start_sample"].tolist(), words["width_samples"].tolist(), strict=True)
    )


def on_whole_samples(words):
    """With the times of `start_sample`, which tests of the clock know exactly."""
    words = words.copy()
    offsets = np.nan_to_num(words["toa_offset_samples"].astype(float))
    seconds = offsets / words["sample_rate_hz"]
    words["toa_utc"] -= np.rint(seconds * 1e9).astype("m8[ns]")
    words["toa_s"] = np.round(words["toa_s"] - seconds, 15)
    words["pri_s"][1:] = np.round(words["pri_s"][1:] - np.diff(seconds), 15)
    return words


def assert_same_pdws(first, second):
    """To the tolerances that docs/measurement.md states."""
    assert len(first) == len(second) > 0
    whole = "start_sample", "width_samples", "modulation", "chips", "emitter", "flags"
    for name in (*whole, "sample_rate_hz", "center_hz"):
        np.testing.assert_array_equal(first[name], second[name], err_msg=name)
    rate = first["sample_rate_hz"]
    for name in ("toa_s", "width_s", "pri_s", "rise_s", "fall_s"):
        in_samples = first[name] * rate, second[name] * rate
        np.testing.assert_allclose(
            *in_samples, rtol=1e-6 * (name != "toa_s"), atol=0.01, err_msg=name
        )
    late = (first["toa_utc"] - second["toa_utc"]) / np.timedelta64(1, "s")
    np.testing.assert_array_equal(np.isnat(first["toa_utc"]), np.isnat(second["toa_utc"]))
    assert not (abs(late) > 0.01 / rate + 1e-9).any()
    for name in ("top_dbfs", "power_dbm", "droop_pct", "overshoot_pct"):
        np.testing.assert_allclose(first[name], second[name], atol=0.01, err_msg=name)
    np.testing.assert_allclose(
        first["chirp_rate_hz_s"], second["chirp_rate_hz_s"], rtol=1e-4
    )
    np.testing.assert_allclose(first["amplitude"], second["amplitude"], rtol=1e-4)
    np.testing.assert_allclose(first["power_dbfs"], second["power_dbfs"], atol=0.01)
    snrs = (np.fmax(words["snr_db"], -20) for words in (first, second))
    np.testing.assert_allclose(*snrs, atol=0.01)
    for name in ("frequency_hz", "bandwidth_hz"):
        in_bins = first[name] * first["width_s"], second[name] * second["width_s"]
        np.testing.assert_allclose(*in_bins, rtol=1e-6, atol=0.01, err_msg=name)
