# SPDX-License-Identifier: GPL-3.0-or-later
"""What librosa makes of the test signals. As a script, it stores that: OUT.npz [FOLDER].

librosa needs a newer NumPy than GNU Radio may have, so it runs in its own environment.
"""

import sys
import warnings
from pathlib import Path

import numpy as np

MUSIC = ("trumpet", "vibe_ace")

# Name: the noise's shape, and librosa's arguments.
SEPARATIONS = {
    "defaults": ((50_000,), {}),
    "median 17": ((50_001,), {"kernel_size": 17}),
    "channels": ((2, 3, 9_000), {"n_fft": 256}),
    "long medians": ((40_000,), {"n_fft": 256, "kernel_size": (127, 63)}),
    "longest median": ((40_000,), {"n_fft": 64, "kernel_size": (1023, 9)}),
    "margins": ((30_000,), {"n_fft": 1022, "margin": (2.0, 3.0), "power": 1.0}),
    "any power": ((30_000,), {"margin": 1.5, "power": 3.7}),
    "hard": ((5_000,), {"n_fft": 128, "power": np.inf}),
    "masks": ((9_000,), {"n_fft": 256, "mask": True}),
    "few frames": ((5_119,), {"n_fft": 4096, "hop_length": 1024}),
    "one frame": ((300,), {}),
    "short window": ((20_000,), {"n_fft": 512, "hop_length": 100, "win_length": 401}),
    "reflected": ((20_000,), {"n_fft": 512, "pad_mode": "reflect"}),
    "half hop": ((20_000,), {"n_fft": 512, "hop_length": 256}),
}
# Its last 254 samples lie under the tail of librosa's last window.
CLOSED = ((80 * 256 + 254,), {"n_fft": 512, "hop_length": 256})
TRANSFORMS = {
    "defaults": ((20_000,), {}),
    "channels": ((3, 5_000), {"n_fft": 100, "hop_length": 33}),
    "short": ((100,), {}),
    "uncentred": ((5_000,), {"n_fft": 256, "center": False, "window": "hamming"}),
    "short window": ((5_000,), {"n_fft": 256, "win_length": 101}),
    "taps": ((5_000,), {"n_fft": 64, "window": np.linspace(0.2, 1, 64)}),
    "function": ((5_000,), {"n_fft": 64, "window": np.hanning}),
    "beta": ((5_000,), {"n_fft": 64, "window": 4.0}),
    **{
        f"{mode} {count}": ((count,), {"n_fft": 64, "pad_mode": mode})
        for mode in ("reflect", "symmetric", "edge")
        for count in (1, 7, 1000)
    },
    **{
        str(window): ((2_000,), {"n_fft": 128, "window": window})
        for window in (
            *("boxcar", "bartlett", "blackman", "blackmanharris", "nuttall"),
            *(("kaiser", 8.6), ("tukey", 0.3), ("gaussian", 20.0)),
        )
    },
}


def noise(shape):
    return np.random.RandomState(5).standard_normal(shape).astype(np.float32)


def inverse_arguments(arguments):
    return {name: value for name, value in arguments.items() if name != "pad_mode"}


def altered(spectra):
    """No signal has this STFT, so the inverse has to weigh the frames."""
    return spectra * np.exp(1j * noise(spectra.shape)).astype(np.complex64)


def main(output, recordings=""):
    import librosa

    warnings.simplefilter("ignore")
    results = {}
    for name, (shape, arguments) in {**SEPARATIONS, "closed": CLOSED}.items():
        results[f"hpss {name}"] = librosa.effects.hpss(noise(shape), **arguments)
    for name, (shape, arguments) in TRANSFORMS.items():
        spectra = results[f"stft {name}"] = librosa.stft(noise(shape), **arguments)
        for length in (None, shape[-1]):
            results[f"istft {name} {length}"] = librosa.istft(
                altered(spectra), length=length, **inverse_arguments(arguments)
            )
    for name in MUSIC:
        if (path := Path(recordings, f"{name}.ogg")).exists():
            signal = results[name] = librosa.load(path, sr=None)[0]
            results[f"hpss {name}"] = librosa.effects.hpss(signal)
    np.savez(output, **results)


if __name__ == "__main__":
    main(*sys.argv[1:])
