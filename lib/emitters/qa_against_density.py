# SPDX-License-Identifier: GPL-3.0-or-later
"""Whole scenes that the sorter was not tuned on, beside scikit-learn's best clustering.

With GPUDSP_SCENES=N it scores N of each kind, adds OPTICS, and prints figures under -s.
"""

import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from gnuradio import gpudsp

from qa_support import emitter_scenes, signals
from qa_support.commands import run
from qa_support.emitter_scenes import Receiver, observe, random_scene, v_measure

FIRST_HELD_OUT_SEED = 10_000  # those below are for tuning
COUNT = int(os.environ.get("GPUDSP_SCENES", "0"))
PULSES = 6000 if COUNT else 2000
WINDOW = 4096 if COUNT else 1024  # so that most labels are emitted before the end


def drawn(seed, _folder):
    scene = random_scene(seed, pulses=PULSES)
    return scene.pdws, scene.labels


def measured(seed, folder):
    """From the IQ of gpudsp synth."""
    emitters, recording = 4 + seed % 9, folder / "scene.sigmf-data"
    settings = [f"--emitters={emitters}", f"--duration={PULSES / 450 / emitters}"]
    for command in (
        ["synth", recording, f"--truth={folder}/truth.npy", f"--seed={seed}", *settings],
        ["pdw", recording, "-o", folder / "found.npy", "--device=cpu"],
    ):
        result = run("gpudsp", *command)
        assert result.returncode == 0, result.stderr
    truth, found = (
        gpudsp.read_pdws(folder / name) for name in ("truth.npy", "found.npy")
    )
    return found, nearest_labels(found, truth, truth["emitter"])


def crowded(seed, duty):
    """From IQ at one sample a second: tones of 10 to 60 samples at 18 to 32 dB."""
    rng, model = np.random.default_rng(seed), random_scene(seed, pulses=100)
    rate = model.pdws["sample_rate_hz"][0]
    widths = {emitter.width: rng.integers(10, 61) for emitter in model.emitters}
    powers = {emitter.power: rng.uniform(-22, -8) for emitter in model.emitters}
    stretch = sum(widths[e.width] / np.mean(e.levels) for e in model.emitters) / duty
    emitters = [
        replace(
            emitter,
            levels=np.multiply(emitter.levels, stretch),
            width=widths[emitter.width],
            channels=np.divide(emitter.channels, rate),
            power=powers[emitter.power],
            scans=False,
        )
        for emitter in model.emitters
    ]
    length = 5 * PULSES / sum(1 / np.mean(emitter.levels) for emitter in emitters)
    exact = Receiver(rate=1, center=0, frequency_error=0, width_error=0, toa_error=0)
    truth = observe(emitters, length, exact, rng)
    tones = (
        (int(toa), signals.tone(round(width), frequency, 10 ** (power / 20)))
        for toa, width, frequency, power, _ in truth.pdws.tolist()
    )
    samples = signals.scene(int(length) + 100, tones, seed)
    found = gpudsp.arrays.pdws(samples, 1, device="cpu")
    return found, nearest_labels(found, truth.pdws, truth.labels)


def nearest_labels(found, truth, labels):
    midpoints = (truth["toa_s"][1:] + truth["toa_s"][:-1]) / 2
    return labels[np.searchsorted(midpoints, found["toa_s"])]


@pytest.fixture
def density_scores(pytestconfig, tmp_path):
    default = pytestconfig.rootpath / "build" / "librosa" / "bin" / "python"
    python = Path(os.environ.get("GPUDSP_SKLEARN_PYTHON", default))
    if not python.exists():
        pytest.skip("scikit-learn is absent; scripts/test installs it")

    def scores(scenes):
        names = ("frequency_hz", "width_s", "power_dbfs")
        tables = [
            np.column_stack([*(pdws[name] for name in names), labels])
            for pdws, labels in scenes
        ]
        np.savez(path := tmp_path / "scenes.npz", *tables)
        script = Path(emitter_scenes.__file__).with_name("density_clustering.py")
        result = run(python, "-I", script, path, *(["--thorough"] if COUNT else []))
        assert result.returncode == 0, result.stderr
        return np.array(json.loads(result.stdout))

    return scores


def our_scores(scenes, **settings):
    return np.array(
        [
            v_measure(labels, gpudsp.arrays.emitters(pdws, **settings)[0]["emitter"])
            for pdws, labels in scenes
        ]
    )


@pytest.mark.parametrize("make", [drawn, measured])
def test_half_the_shortfall_of_density_clustering(make, density_scores, tmp_path):
    scenes = [make(FIRST_HELD_OUT_SEED + index, tmp_path) for index in range(COUNT or 3)]
    ours, theirs = our_scores(scenes, sort_window=WINDOW), density_scores(scenes)
    ratios = (1 - ours) / (1 - theirs)
    print(f"\n{make.__name__}: V {ours.mean():.4f}, least {ours.min():.4f}")
    print(f"scikit-learn: V {theirs.mean():.4f}, most {theirs.max():.4f}")
    print(f"ratios of shortfalls: {np.sort(ratios).round(2)}")
    assert ours.min() >= 0.9
    assert np.mean(1 - ours) <= 0.5 * np.mean(1 - theirs)


def test_many_scenes_with_the_defaults():
    seeds = FIRST_HELD_OUT_SEED + 1000 + np.arange(20 * COUNT or 100)
    scores = our_scores((scene.pdws, scene.labels) for scene in map(random_scene, seeds))
    print(f"\nV {scores.mean():.4f}; lowest {np.sort(scores)[:8].round(3)}")
    assert scores.mean() >= 0.98
    assert np.mean(scores >= 0.9) >= 0.98


@pytest.mark.parametrize(
    ("duty", "least"), [(0.02, 0.95), (0.05, 0.93), (0.15, 0.8), (0.35, 0.7)]
)
def test_pulses_that_collide(duty, least):
    seeds = FIRST_HELD_OUT_SEED + 2000 + np.arange(COUNT or 2)
    scores = our_scores(crowded(seed, duty) for seed in seeds)
    print(f"\nsummed duty {duty:.0%}: V {scores.mean():.3f}, least {scores.min():.3f}")
    assert scores.mean() >= least


def test_the_score_itself():
    assert v_measure([0, 0, 1, 1], [5, 5, 2, 2]) == pytest.approx(1)
    assert v_measure([0, 0, 1, 1], [0, 1, 0, 1]) == pytest.approx(0)
    assert v_measure([0, 0, 1, 1], [0, 0, 1, 2]) == pytest.approx(0.8)
